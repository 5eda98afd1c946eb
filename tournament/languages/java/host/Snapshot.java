package pigtournament;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A shallow copy of what one object holds, against which it can be compared later. */
final class Snapshot {
    enum Change {
        /** A memo has filled: a map has gained entries, or a null has been replaced. */
        FILLED,
        /** Anything else, which is memory. */
        ALTERED
    }

    private static final int PRIMITIVES_PER_COST = 16; // They are compared many at a time.

    private final Object object; // Null for the static fields of a class.
    private final List<Field> fields; // Null for an array, a collection or the like.
    private final String variable; // The entrant's field through which the object was reached.
    private Object saved; // An array of some type.

    private Snapshot(Object object, List<Field> fields, String variable)
            throws ReflectiveOperationException {
        this.object = object;
        this.fields = fields;
        this.variable = variable;
        save(read());
    }

    static Snapshot ofFields(Object object, List<Field> fields, String variable)
            throws ReflectiveOperationException {
        return new Snapshot(object, fields, variable);
    }

    static Snapshot ofContents(Object container, String variable)
            throws ReflectiveOperationException {
        return new Snapshot(container, null, variable);
    }

    int length() {
        return Array.getLength(saved);
    }

    /** Returns about how long it takes to compare, where one object takes 1. */
    int cost() {
        return 1 + (saved instanceof Object[] ? length() : length() / PRIMITIVES_PER_COST);
    }

    /** Returns the objects that it holds. An array of primitives has none. */
    Object[] items() {
        return saved instanceof Object[] items ? items : new Object[0];
    }

    /** Returns the name by which the entrant's author would know one of the items. */
    String variableAt(int n) {
        if (fields == null) {
            return variable;
        }
        String name = fields.get(n).getName();
        boolean isCompilers = name.contains("$"); // Such as what a lambda has captured.
        return isCompilers ? variable : name;
    }

    boolean isOfMapWithEntries() {
        return fields == null && object instanceof Map && length() > 0;
    }

    /** Returns what the field of that name holds, or null if there is none. */
    Object valueOf(String name) {
        for (int n = 0; fields != null && n < fields.size(); n++) {
            if (variableAt(n).equals(name)) {
                return items()[n];
            }
        }
        return null;
    }

    /** Brings the copy up to date. Returns how each variable had changed, if any had. */
    Map<String, Change> update() throws ReflectiveOperationException {
        Object contents = read();
        if (isAsSaved(contents)) {
            return Map.of();
        }
        Map<String, Change> changes = changesIn(contents);
        save(contents);
        return changes;
    }

    private Object read() throws ReflectiveOperationException {
        if (fields == null) {
            return Contents.of(object);
        }
        Object[] values = new Object[fields.size()];
        for (int n = 0; n < values.length; n++) {
            values[n] = fields.get(n).get(object);
        }
        return values;
    }

    private void save(Object contents) {
        int length = Array.getLength(contents);
        saved = Array.newInstance(contents.getClass().getComponentType(), length);
        System.arraycopy(contents, 0, saved, 0, length);
    }

    private boolean isAsSaved(Object contents) {
        if (!(contents instanceof Object[] now)) {
            return Objects.deepEquals(contents, saved);
        }
        Object[] before = items();
        if (now.length != before.length) {
            return false;
        }
        for (int n = 0; n < now.length; n++) {
            if (!Contents.areSame(before[n], now[n])) {
                return false;
            }
        }
        return true;
    }

    private Map<String, Change> changesIn(Object contents) {
        if (fields == null && object instanceof Map<?, ?> map) {
            return Map.of(variable, hasOnlyGained(map) ? Change.FILLED : Change.ALTERED);
        }
        if (contents instanceof Object[] now && now.length == length()) {
            return changesOfItems(now);
        }
        return Map.of(variable, Change.ALTERED);
    }

    private boolean hasOnlyGained(Map<?, ?> map) {
        Object[] keysAndValues = items();
        for (int n = 0; n < keysAndValues.length; n += 2) {
            if (!Contents.areSame(keysAndValues[n + 1], map.get(keysAndValues[n]))) {
                return false;
            }
        }
        return map.size() > keysAndValues.length / 2;
    }

    private Map<String, Change> changesOfItems(Object[] now) {
        Object[] before = items();
        Map<String, Change> changes = new LinkedHashMap<>();
        for (int n = 0; n < now.length; n++) {
            if (Contents.areSame(before[n], now[n])) {
                continue;
            }
            if (before[n] == null) {
                changes.putIfAbsent(variableAt(n), Change.FILLED);
            } else {
                changes.put(variableAt(n), Change.ALTERED);
            }
        }
        return changes;
    }
}
