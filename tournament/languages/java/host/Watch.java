package pigtournament;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks, after each call, whether a strategy has changed anything that outlives the call.
 *
 * <p>It keeps a snapshot of every object that the strategy can reach. Comparing all of them each
 * time would be too slow, so the nearest are compared after every call, the rest take turns, and
 * all are compared before a report.
 */
final class Watch {
    // Budgets, in the units of Snapshot.cost.
    private static final long NEAREST_AFTER_EACH_CALL = 500;
    private static final long OTHERS_AFTER_EACH_CALL = 100;
    private static final long BETWEEN_GAMES = 100_000;
    private static final long UNLIMITED = Long.MAX_VALUE;
    private static final long COST_FACTOR_OF_A_CHANGE = 20; // It has to be studied and copied too.

    private final List<Field> assignedFields; // The game changes these, and so they do not count.
    private final Activity activity;
    private final boolean mapsAreMemos; // The code only ever looks things up in them.
    private final Findings findings = new Findings();
    private final Region shared = new Region(); // What the static fields reach.
    private Region instance = new Region(); // What only the latest game's instance reaches.
    private boolean isFirstGame = true;

    Watch(Strategy strategy, Activity activity, boolean mapsAreMemos)
            throws ReflectiveOperationException {
        this.mapsAreMemos = mapsAreMemos;
        this.assignedFields = List.of(strategy.assignedFields);
        this.activity = activity;
        for (Class<?> type : strategy.classes) {
            shared.snapshots.add(Snapshot.ofFields(null, declaredFields(type, true), ""));
        }
        shared.addAllReachedFrom(0);
    }

    void afterCall() throws ReflectiveOperationException {
        activity.showStage(Activity.Stage.WATCHING);
        shared.compareSome();
        instance.compareSome();
    }

    /** Comes before the next instance is made, so that this game's changes are not laid to that. */
    void endGame() throws ReflectiveOperationException {
        activity.showStage(Activity.Stage.WATCHING);
        shared.compareNearest(BETWEEN_GAMES, true);
        instance.compareNearest(BETWEEN_GAMES, true);
        instance = new Region();
    }

    /** Only the first instance may fill a shared memo. If later ones do, it is counting games. */
    void newGame(Object newInstance) throws ReflectiveOperationException {
        activity.showStage(Activity.Stage.WATCHING);
        boolean hadMemory = findings.hasMemory();
        shared.compareNearest(BETWEEN_GAMES, isFirstGame);
        isFirstGame = false;
        if (findings.hasMemory() && !hadMemory) {
            findings.noteThatMemoryIsBetweenGames();
        }
        instance.add(newInstance, "this");
        instance.addAllReachedFrom(0);
    }

    Map<String, Object> report() throws ReflectiveOperationException {
        shared.compareNearest(UNLIMITED, true);
        instance.compareNearest(UNLIMITED, true);
        return findings.asMap();
    }

    /** Returns about how many words of memory the latest instance has to itself. */
    long sizeOfInstance() {
        final int headerWords = 2;
        long size = 0;
        for (Snapshot snapshot : instance.snapshots) {
            size += headerWords + snapshot.length();
        }
        return size;
    }

    private List<Field> declaredFields(Class<?> type, boolean areStatic) {
        List<Field> fields = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            if (isStatic == areStatic && !assignedFields.contains(field)) {
                field.setAccessible(true);
                fields.add(field);
            }
        }
        return fields;
    }

    /** The objects that can be reached from some starting point, each with its snapshot. */
    private final class Region {
        final List<Snapshot> snapshots = new ArrayList<>(); // The nearest first.

        private final Set<Object> members = Collections.newSetFromMap(new IdentityHashMap<>());
        private int turn; // The index of the snapshot that last had its turn.
        private long credit; // It goes into debt for a large snapshot, and then sits calls out.

        void add(Object object, String variable) throws ReflectiveOperationException {
            if (object == null || Contents.isValue(object)) {
                return;
            }
            if (shared.members.contains(object) || !members.add(object)) {
                return;
            }
            activity.beat();
            // An object has a part that the entrant declares, a part from Java's library, or both.
            Class<?> type = object.getClass();
            if (Code.isEntrants(type)) {
                List<Field> fields = new ArrayList<>();
                while (Code.isEntrants(type)) {
                    fields.addAll(declaredFields(type, false));
                    type = type.getSuperclass();
                }
                snapshots.add(Snapshot.ofFields(object, fields, variable));
            }
            if (type != Object.class && type != Record.class) {
                addLibraryPart(object, variable);
            }
        }

        private void addLibraryPart(Object object, String variable)
                throws ReflectiveOperationException {
            add(Contents.comparatorOf(object), variable);
            if (Contents.of(object) != null) {
                snapshots.add(Snapshot.ofContents(object, variable));
            } else if (!Contents.isHarmless(object)) {
                findings.noteHidden(variable);
            }
        }

        private void addItemsOf(Snapshot snapshot) throws ReflectiveOperationException {
            Object[] items = snapshot.items();
            for (int n = 0; n < items.length; n++) {
                add(items[n], snapshot.variableAt(n));
            }
        }

        /** Searches breadth first, with the snapshots from that index on as the queue. */
        void addAllReachedFrom(int first) throws ReflectiveOperationException {
            for (int next = first; next < snapshots.size(); next++) {
                addItemsOf(snapshots.get(next));
            }
        }

        void compareSome() throws ReflectiveOperationException {
            compareNearest(NEAREST_AFTER_EACH_CALL, true);
            credit += OTHERS_AFTER_EACH_CALL;
            for (int left = snapshots.size(); left > 0 && credit > 0; left--) {
                turn = (turn + 1) % snapshots.size();
                Snapshot snapshot = snapshots.get(turn);
                long cost = snapshot.cost();
                boolean hasChanged = compare(snapshot, true);
                credit -= hasChanged ? cost * COST_FACTOR_OF_A_CHANGE : cost;
            }
            credit = Math.min(credit, OTHERS_AFTER_EACH_CALL);
        }

        /** Skips a snapshot that is too large for the budget, so that it keeps no others out. */
        void compareNearest(long budget, boolean mayFill) throws ReflectiveOperationException {
            long left = budget;
            for (int n = 0; n < snapshots.size() && left > 0; n++) {
                Snapshot snapshot = snapshots.get(n);
                if (snapshot.cost() <= left) {
                    left -= snapshot.cost();
                    compare(snapshot, mayFill);
                } else {
                    left--;
                }
            }
        }

        /** Notes any changes to one object, and returns whether there were some. */
        private boolean compare(Snapshot snapshot, boolean mayFill)
                throws ReflectiveOperationException {
            // A record of the games only gains too, so gaining is not enough to make a memo.
            boolean mayBeRecord =
                    this != shared || (!mapsAreMemos && snapshot.isOfMapWithEntries());
            Map<String, Snapshot.Change> changes = snapshot.update();
            if (changes.isEmpty()) {
                return false;
            }
            if (this == shared) {
                findings.noteSharedChange();
            }
            for (String variable : changes.keySet()) {
                if (mayFill && !mayBeRecord && changes.get(variable) == Snapshot.Change.FILLED) {
                    findings.noteMemoFill(variable, snapshot.valueOf(variable));
                } else {
                    findings.noteMemory(variable);
                }
            }
            if (!findings.hasMemory()) { // After that, nothing in new objects could tell more.
                int firstNew = snapshots.size();
                addItemsOf(snapshot);
                addAllReachedFrom(firstNew);
            }
            return true;
        }
    }
}
