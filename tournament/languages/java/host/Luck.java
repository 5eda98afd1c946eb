package pigtournament;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Stands in for Java's generators, so that they follow the run's seed. bytecode/patching.py points
 * an entrant's classes at it, so its public members mirror the ones that they replace.
 */
public class Luck extends Random {
    private static final int MOST_HASHES_SKIPPED = 1_000;
    private static final Random SEEDS = new Random();
    private static final List<Luck> MADE_IN_LOADING = new ArrayList<>();
    private static final Luck SHARED = new Luck();

    private static boolean isLoading;
    private static boolean wasDrawnInLoading;

    private boolean isSeededByHost; // A seed of the entrant's own choosing is no luck.

    /** Replaces `new Random()`. */
    public Luck() {
        this(SEEDS.nextLong());
        isSeededByHost = true;
    }

    /** Replaces `new Random(seed)`. */
    public Luck(long seed) {
        super(seed);
        if (isLoading) {
            MADE_IN_LOADING.add(this);
        }
    }

    /** Replaces ThreadLocalRandom.current. */
    public static Luck current() {
        return SHARED;
    }

    /** Replaces Math.random. */
    public static double random() {
        return SHARED.nextDouble();
    }

    /** Replaces Collections.shuffle. */
    public static void shuffle(List<?> list) {
        Collections.shuffle(list, SHARED);
    }

    /** Every way of drawing from a Random comes through here. */
    @Override
    protected int next(int bits) {
        if (isLoading && isSeededByHost) {
            wasDrawnInLoading = true;
        }
        return super.next(bits);
    }

    static void beginLoading(long seed) {
        MADE_IN_LOADING.clear();
        reseed(seed);
        SplittableRandom own = new SplittableRandom(seed); // The entrant's draws stay as they are.
        Clock.startLoad(own);
        // Every JVM hands out the same default hashes in the same order, so pass over some.
        for (int left = own.nextInt(MOST_HASHES_SKIPPED); left > 0; left--) {
            System.identityHashCode(new Object());
        }
        isLoading = true;
        wasDrawnInLoading = false;
    }

    static void endLoading() {
        isLoading = false;
    }

    /** Whether the latest load drew on luck, and so may differ from the next. */
    static boolean wasDrawnInLoading() {
        return wasDrawnInLoading;
    }

    static void beginGames(long seed) {
        reseed(seed);
        // Even a generator that the entrant has seeded is stirred, or each load would replay it.
        for (Luck generator : MADE_IN_LOADING) {
            generator.setSeed(SEEDS.nextLong());
        }
    }

    private static void reseed(long seed) {
        SEEDS.setSeed(seed);
        SHARED.setSeed(SEEDS.nextLong());
    }
}
