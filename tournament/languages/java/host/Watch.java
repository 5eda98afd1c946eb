package pigtournament;

import java.lang.reflect.*;
import java.nio.LongBuffer;
import java.util.*;
import java.util.concurrent.atomic.*;

/**
 * Checks, after each call, whether a strategy has changed anything that outlives the call.
 * A memo may fill: a map may gain entries, and a null may be replaced. Any other change is memory.
 */
final class Watch {
    // In items compared. What lies nearest is compared after every call. The rest takes turns,
    // and all of it is compared after every batch.
    private static final int EVERY_CALL = 500, PER_CALL = 100, EVERY_GAME = 100_000;

    private static final Set<Class<?>> VALUES = Set.of(String.class, Boolean.class, Character.class, Byte.class,
            Short.class, Integer.class, Long.class, Float.class, Double.class, java.math.BigInteger.class,
            java.math.BigDecimal.class, Object.class, Class.class, Locale.class, java.util.regex.Pattern.class);
    // Using any of these to decide is known from the code, so holding one is harmless.
    private static final List<Class<?>> INERT = List.of(Random.class, AutoCloseable.class, java.io.File.class,
            java.nio.file.Path.class, java.text.Format.class, Enum.class);

    String memory = "", hidden = ""; // The fields in which either was first found.
    boolean isBetweenGames, outlivesAGame;
    int filled;

    private final Collection<Field> ignored;
    private final LongBuffer pulse;
    private final Map<String, Integer> lastChanged = new HashMap<>(); // In which call, by shared field.
    private final Group shared = new Group();
    private Group own = new Group();
    private int calls, games;

    Watch(List<Class<?>> classes, Collection<Field> ignored, LongBuffer pulse) throws ReflectiveOperationException {
        this.ignored = ignored;
        this.pulse = pulse;
        for (Class<?> each : classes) shared.holders.add(new Holder(null, fieldsOf(each, true), ""));
        shared.followNewHolders(0);
    }

    void afterCall() throws ReflectiveOperationException {
        pulse.put(Line.STAGE, Line.WATCHING);
        calls++;
        shared.compareSome();
        own.compareSome();
    }

    void afterBatch() throws ReflectiveOperationException {
        shared.compare(Long.MAX_VALUE, true);
        own.compare(Long.MAX_VALUE, true);
    }

    /** So that the last game's changes are its own. */
    void endGame() throws ReflectiveOperationException {
        pulse.put(Line.STAGE, Line.WATCHING);
        shared.compare(EVERY_GAME, true);
        own.compare(EVERY_GAME, true);
        own = new Group();
    }

    /** Only the first instance may fill a shared memo. If later ones do, it counts games. */
    void newGame(Object instance) throws ReflectiveOperationException {
        pulse.put(Line.STAGE, Line.WATCHING);
        boolean hadMemory = !memory.isEmpty();
        shared.compare(EVERY_GAME, games++ == 0);
        isBetweenGames |= !hadMemory && !memory.isEmpty();
        own.add(instance, "this");
        own.followNewHolders(0);
    }

    /** About how many words of memory the latest instance has to itself. */
    long sizeOfInstance() {
        long size = 0;
        for (Holder holder : own.holders) size += Array.getLength(holder.saved) + 2;
        return size;
    }

    /** Whether something was set early on and then left alone, as a cache's entries are. */
    boolean hasSettled() {
        return !lastChanged.isEmpty() && Collections.min(lastChanged.values()) < calls / 10;
    }

    private List<Field> fieldsOf(Class<?> type, boolean areStatic) {
        List<Field> fields = new ArrayList<>();
        for (; isOwn(type); type = areStatic ? null : type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) == areStatic && !ignored.contains(field)) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    private static boolean isOwn(Class<?> type) {
        return type != null && !type.isArray() && type.getClassLoader() instanceof Host.Loader;
    }

    private static boolean same(Object a, Object b) {
        return a == b || a != null && VALUES.contains(a.getClass()) && a.equals(b);
    }

    /** What one of Java's own objects holds, as an array; or null if that cannot be seen. */
    private static Object contentsOf(Object value) {
        if (value.getClass().isArray()) return value;
        if (value instanceof Map<?, ?> map) {
            Object[] pairs = new Object[2 * map.size()];
            int n = 0;
            for (var entry : map.entrySet()) {
                pairs[n++] = entry.getKey();
                pairs[n++] = entry.getValue();
            }
            return pairs;
        }
        if (value instanceof Collection<?> items) return items.toArray();
        if (value instanceof Map.Entry<?, ?> entry) return new Object[] {entry.getKey(), entry.getValue()};
        if (value instanceof AtomicReference<?> box) return new Object[] {box.get()};
        if (value instanceof Optional<?> box) return new Object[] {box.orElse(null)};
        boolean isToldByText = value instanceof CharSequence || value instanceof BitSet
                || value instanceof Number || value instanceof AtomicBoolean;
        return isToldByText && !isOwn(value.getClass()) ? new Object[] {value.toString()} : null;
    }

    /** Some fields, or else what an array or a collection holds, beside a copy of that. */
    private static final class Holder {
        final Object value;
        final List<Field> fields;
        final String name;
        Object saved;

        Holder(Object value, List<Field> fields, String name) throws ReflectiveOperationException {
            this.value = value;
            this.fields = fields;
            this.name = name;
            save(read());
        }

        Object read() throws ReflectiveOperationException {
            if (fields == null) return contentsOf(value);
            Object[] values = new Object[fields.size()];
            for (int n = 0; n < values.length; n++) values[n] = fields.get(n).get(value);
            return values;
        }

        void save(Object contents) {
            int length = Array.getLength(contents);
            saved = Array.newInstance(contents.getClass().getComponentType(), length);
            System.arraycopy(contents, 0, saved, 0, length);
        }

        boolean isAsSaved(Object contents) {
            if (!(contents instanceof Object[] now)) return Objects.deepEquals(contents, saved);
            Object[] before = (Object[]) saved;
            for (int n = 0; n < now.length && n < before.length; n++) {
                if (!same(before[n], now[n])) return false;
            }
            return now.length == before.length;
        }

        /** The names of what has changed, each with whether that is only a memo filling. */
        Map<String, Boolean> changes(Object contents) {
            if (!(contents instanceof Object[] now)) return Map.of(name, false);
            Object[] before = (Object[]) saved;
            if (fields == null && value instanceof Map<?, ?> map) {
                boolean hasOnlyGained = now.length > before.length;
                for (int n = 0; n < before.length; n += 2) hasOnlyGained &= same(before[n + 1], map.get(before[n]));
                return Map.of(name, hasOnlyGained);
            }
            if (now.length != before.length) return Map.of(name, false);
            Map<String, Boolean> changes = new LinkedHashMap<>();
            for (int n = 0; n < now.length; n++) {
                if (!same(before[n], now[n])) changes.merge(nameAt(n), before[n] == null, Boolean::logicalAnd);
            }
            return changes;
        }

        String nameAt(int n) {
            return fields == null || fields.get(n).getName().contains("$") ? name : fields.get(n).getName();
        }

        int cost() {
            return 1 + Array.getLength(saved) / (saved instanceof Object[] ? 1 : 16);
        }
    }

    private final class Group {
        final List<Holder> holders = new ArrayList<>(); // The nearest first.
        final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        int cursor;
        long credit;

        void add(Object value, String name) throws ReflectiveOperationException {
            if (value == null || VALUES.contains(value.getClass())) return;
            if (shared.seen.contains(value) || !seen.add(value)) return;
            pulse.put(Line.BEAT, pulse.get(Line.BEAT) + 1);
            Class<?> base = value.getClass();
            if (isOwn(base)) holders.add(new Holder(value, fieldsOf(base, false), name));
            while (isOwn(base)) base = base.getSuperclass();
            if (base == Object.class || base == Record.class) return;
            if (value instanceof SortedMap<?, ?> sorted) add(sorted.comparator(), name);
            if (value instanceof SortedSet<?> sorted) add(sorted.comparator(), name);
            if (value instanceof PriorityQueue<?> sorted) add(sorted.comparator(), name);
            if (value == Collections.reverseOrder()) return;
            if (contentsOf(value) != null) holders.add(new Holder(value, null, name));
            else if (hidden.isEmpty() && INERT.stream().noneMatch(each -> each.isInstance(value))) hidden = name;
        }

        void follow(Holder holder) throws ReflectiveOperationException {
            if (holder.saved instanceof Object[] items) {
                for (int n = 0; n < items.length; n++) add(items[n], holder.nameAt(n));
            }
        }

        void followNewHolders(int first) throws ReflectiveOperationException {
            for (int n = first; n < holders.size(); n++) follow(holders.get(n));
        }

        void compareSome() throws ReflectiveOperationException {
            compare(EVERY_CALL, true);
            credit += PER_CALL;
            for (int left = holders.size(); left > 0 && credit > 0; left--) {
                Holder next = holders.get(cursor = (cursor + 1) % holders.size());
                credit -= next.cost() * (compare(next, true) ? 20L : 1);
            }
            credit = Math.min(credit, PER_CALL);
        }

        /** The nearest that the budget allows. A large one does not keep out those behind it. */
        void compare(long budget, boolean mayFill) throws ReflectiveOperationException {
            for (int n = 0; n < holders.size() && budget > 0; n++) {
                boolean fits = holders.get(n).cost() <= budget;
                budget -= fits ? holders.get(n).cost() : 1;
                if (fits) compare(holders.get(n), mayFill);
            }
        }

        boolean compare(Holder holder, boolean mayFill) throws ReflectiveOperationException {
            Object contents = holder.read();
            if (holder.isAsSaved(contents)) return false;
            for (var change : holder.changes(contents).entrySet()) {
                if (this == shared) {
                    outlivesAGame = true;
                    lastChanged.put(change.getKey(), calls);
                }
                if (change.getValue() && mayFill) {
                    filled++;
                } else if (memory.isEmpty()) {
                    memory = change.getKey();
                }
            }
            int known = holders.size();
            holder.save(contents);
            if (memory.isEmpty()) follow(holder);
            followNewHolders(known);
            return true;
        }
    }
}
