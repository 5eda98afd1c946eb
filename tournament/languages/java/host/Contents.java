package pigtournament;

import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.text.Format;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** What can be seen inside Java's own objects, whose fields are closed to reflection. */
final class Contents {
    private static final Set<Class<?>> VALUE_TYPES = Set.of(
            String.class, Boolean.class, Character.class, Byte.class, Short.class, Integer.class,
            Long.class, Float.class, Double.class, BigInteger.class, BigDecimal.class,
            Object.class, Class.class, Locale.class, Pattern.class);

    private Contents() {}

    /** Whether an object can never change. */
    static boolean isValue(Object object) {
        return VALUE_TYPES.contains(object.getClass());
    }

    /** Whether two things are one object, or equal values. It runs none of the entrant's code. */
    static boolean areSame(Object a, Object b) {
        return a == b || (a != null && isValue(a) && a.equals(b));
    }

    /** Whether keeping an object is harmless, as it has no state, or any use shows in the code. */
    static boolean isHarmless(Object object) {
        return object instanceof Random
                || object instanceof AutoCloseable
                || object instanceof File
                || object instanceof Path
                || object instanceof Format
                || object instanceof Enum
                || object == Collections.reverseOrder();
    }

    /** Returns what an object holds, as an array of some type, or null if that cannot be seen. */
    static Object of(Object object) {
        if (object.getClass().isArray()) {
            return object;
        } else if (object instanceof Map<?, ?> map) {
            return keysAndValues(map);
        } else if (object instanceof Collection<?> items) {
            return items.toArray();
        } else if (object instanceof Map.Entry<?, ?> entry) {
            return new Object[] {entry.getKey(), entry.getValue()};
        } else if (object instanceof AtomicReference<?> box) {
            return new Object[] {box.get()};
        } else if (object instanceof Optional<?> box) {
            return new Object[] {box.orElse(null)};
        } else if (isShownByItsText(object)) {
            return new Object[] {object.toString()};
        }
        return null;
    }

    /** Returns the comparator that a sorted collection keeps, or else null. */
    static Comparator<?> comparatorOf(Object object) {
        if (object instanceof SortedMap<?, ?> map) {
            return map.comparator();
        } else if (object instanceof SortedSet<?> set) {
            return set.comparator();
        } else if (object instanceof PriorityQueue<?> queue) {
            return queue.comparator();
        }
        return null;
    }

    /** Returns each key followed by its value. */
    private static Object[] keysAndValues(Map<?, ?> map) {
        Object[] items = new Object[2 * map.size()];
        int n = 0;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            items[n] = entry.getKey();
            items[n + 1] = entry.getValue();
            n += 2;
        }
        return items;
    }

    private static boolean isShownByItsText(Object object) {
        boolean isOfSuchAType = object instanceof CharSequence
                || object instanceof BitSet
                || object instanceof Number
                || object instanceof AtomicBoolean;
        return isOfSuchAType && !Code.isEntrants(object.getClass());
    }
}
