package pigtournament;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** One load of a strategy: its classes, initialised, and the means to make and call instances. */
final class Strategy {
    /** The classes that it can use, its own first. */
    final List<Class<?>> classes = new ArrayList<>();
    /** The fields that the game sets before each call. */
    final Field[] assignedFields;
    /** The type of each value that a call needs: first for those fields, then for the arguments. */
    final Class<?>[] slotTypes;

    private final ClassLoader loader;
    private final Activity activity;
    private final Method method;
    private final Object[] arguments;
    private Constructor<?> constructor; // Null if the method is static.
    private Object[] parameters;

    /** Reads the rest of a "load" request, and runs the entrant's static initialisers. */
    Strategy(Request request, ClassLoader loader, Activity activity)
            throws ReflectiveOperationException {
        this.loader = loader;
        this.activity = activity;
        for (String name : request.nextTexts()) {
            classes.add(Class.forName(name, true, loader));
        }
        method = readMethod(request);
        arguments = new Object[method.getParameterCount()];
        List<Field> fields = new ArrayList<>();
        List<Class<?>> types = new ArrayList<>();
        for (String name : request.nextTexts()) {
            Field field = fieldNamed(name);
            fields.add(field);
            types.add(field.getType());
        }
        types.addAll(List.of(method.getParameterTypes()));
        assignedFields = fields.toArray(new Field[0]);
        slotTypes = types.toArray(new Class<?>[0]);
        if (!isStatic()) {
            readConstructor(request);
        }
    }

    boolean isStatic() {
        return Modifier.isStatic(method.getModifiers());
    }

    Object newInstance() throws ReflectiveOperationException {
        activity.showStage(Activity.Stage.MAKING);
        return constructor.newInstance(parameters);
    }

    /** Puts a value in one of the slots, ready for the next call. */
    void fill(int slot, Object instance, Object value) throws ReflectiveOperationException {
        if (slot < assignedFields.length) {
            assignedFields[slot].set(instance, value);
        } else {
            arguments[slot - assignedFields.length] = value;
        }
    }

    Object call(Object instance) throws ReflectiveOperationException {
        return method.invoke(instance, arguments);
    }

    /** Returns a number as a value of that type. The referee has checked that it fits. */
    static Object converted(double number, Class<?> type) {
        if (type == int.class || type == Integer.class) {
            return (int) number;
        } else if (type == long.class || type == Long.class) {
            return (long) number;
        } else if (type == short.class) {
            return (short) number;
        } else if (type == boolean.class || type == Boolean.class) {
            return number != 0;
        } else if (type == float.class) {
            return (float) number;
        }
        return number;
    }

    private Method readMethod(Request request) throws ReflectiveOperationException {
        Class<?> owner = loader.loadClass(request.nextText());
        String name = request.nextText();
        Method found = owner.getDeclaredMethod(name, typesIn(request.nextText()));
        found.setAccessible(true);
        return found;
    }

    private void readConstructor(Request request) throws ReflectiveOperationException {
        Class<?>[] types = typesIn(request.nextText());
        constructor = classes.get(0).getDeclaredConstructor(types);
        constructor.setAccessible(true);
        List<String> texts = request.nextTexts();
        parameters = new Object[types.length];
        for (int n = 0; n < types.length; n++) {
            if (types[n] == String.class) {
                parameters[n] = texts.get(n);
            } else {
                parameters[n] = converted(Double.parseDouble(texts.get(n)), types[n]);
            }
        }
    }

    /** Takes a name such as "pig.Player.myScore". */
    private Field fieldNamed(String name) throws ReflectiveOperationException {
        int dot = name.lastIndexOf('.');
        Class<?> owner = loader.loadClass(name.substring(0, dot));
        Field field = owner.getDeclaredField(name.substring(dot + 1));
        field.setAccessible(true);
        return field;
    }

    private Class<?>[] typesIn(String descriptor) {
        return MethodType.fromMethodDescriptorString(descriptor, loader).parameterArray();
    }
}
