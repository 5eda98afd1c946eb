package pigtournament;

import java.util.*;

/** Stands in for Java's generators, so that they follow the run's seed. patching.py puts it there. */
public class Luck extends Random {
    private static final Random SEEDS = new Random();
    private static final List<Luck> LASTING = new ArrayList<>(); // Those made while loading.
    private static boolean isLoading;
    private static final Luck SHARED = new Luck();

    /** Whether this load may differ from the next. A seed of the entrant's own is no luck. */
    static boolean wasDrawnInLoading;

    private boolean isUnseeded;

    public Luck() {
        this(SEEDS.nextLong());
        isUnseeded = true;
    }

    public Luck(long seed) {
        super(seed);
        if (isLoading) LASTING.add(this);
    }

    public static Luck current() {
        return SHARED;
    }

    public static double random() {
        return SHARED.nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, SHARED);
    }

    @Override
    protected int next(int bits) {
        wasDrawnInLoading |= isLoading && isUnseeded;
        return super.next(bits);
    }

    static void load(long seed) {
        LASTING.clear();
        begin(seed);
        isLoading = true;
        wasDrawnInLoading = false;
    }

    /** Even a generator that it has seeded itself is stirred, or each load would replay it. */
    static void begin(long seed) {
        isLoading = false;
        SEEDS.setSeed(seed);
        SHARED.setSeed(SEEDS.nextLong());
        for (Luck each : LASTING) each.setSeed(SEEDS.nextLong());
    }

    static void endLoading() {
        isLoading = false;
    }
}
