package pigtournament;

import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.nio.*;
import java.util.*;

/** One load of a strategy. It calls the strategy for each position of a batch. */
final class Caller {
    // As in pig/questions.py.
    private static final int GAME = 0, NEWS = 5, COIN = 6, COLUMNS = 7, SEATS = 8;

    static final class MeaninglessAnswer extends RuntimeException {
        MeaninglessAnswer(String shown) {
            super(shown);
        }
    }

    final List<Class<?>> classes = new ArrayList<>();
    final List<Field> assigned = new ArrayList<>();
    Watch watch;

    private final LongBuffer pulse;
    private final Map<String, Double> words;
    private final Method method;
    private final Constructor<?> constructor; // Null if the method is static.
    private final Object[] parameters;
    private final List<Class<?>> slots = new ArrayList<>(); // The assigned fields, then the arguments.
    private final Map<Integer, Object> instances = new HashMap<>();
    private final Map<Integer, int[]> histories = new HashMap<>();
    private int gamesMade;
    private boolean inOrder;
    private Random rng;

    /** The request is as player.py writes it. */
    Caller(Line.Message request, ClassLoader loader, Map<String, Double> words, LongBuffer pulse)
            throws ReflectiveOperationException {
        this.pulse = pulse;
        this.words = words;
        for (String name : request.texts()) classes.add(Class.forName(name, true, loader));
        Class<?> owner = loader.loadClass(request.text());
        method = owner.getDeclaredMethod(request.text(), types(request.text(), loader));
        method.setAccessible(true);
        Class<?>[] wanted = types(request.text(), loader);
        constructor = isStatic() ? null : classes.get(0).getDeclaredConstructor(wanted);
        if (constructor != null) constructor.setAccessible(true);
        List<String> given = request.texts();
        parameters = new Object[given.size()];
        for (int n = 0; n < parameters.length; n++) {
            String text = given.get(n);
            parameters[n] = wanted[n] == String.class ? text : as(wanted[n], Double.parseDouble(text));
        }
        for (String place : request.texts()) {
            int dot = place.lastIndexOf('.');
            Field field = loader.loadClass(place.substring(0, dot)).getDeclaredField(place.substring(dot + 1));
            field.setAccessible(true);
            assigned.add(field);
            slots.add(field.getType());
        }
        slots.addAll(List.of(method.getParameterTypes()));
    }

    boolean isStatic() {
        return Modifier.isStatic(method.getModifiers());
    }

    void begin(long seed, boolean inOrder, boolean isWatched) throws ReflectiveOperationException {
        this.inOrder = inOrder;
        Luck.begin(seed);
        rng = new Luck();
        instances.clear();
        histories.clear();
        gamesMade = 0;
        watch = isWatched ? new Watch(classes, assigned, pulse) : null;
    }

    Object newInstance() throws ReflectiveOperationException {
        pulse.put(Line.STAGE, Line.MAKING);
        return constructor.newInstance(parameters);
    }

    /** After the rows and their news come the numbers to hand over, row by row. */
    ByteBuffer answer(ByteBuffer questions) throws ReflectiveOperationException {
        int count = questions.getInt();
        int[] news = new int[questions.getInt()], rows = new int[count * COLUMNS];
        questions.asIntBuffer().get(rows).get(news);
        questions.position(questions.position() + 4 * (rows.length + news.length));
        ByteBuffer answers = Line.buffer(new byte[8 * count]);
        Object[] arguments = new Object[method.getParameterCount()];
        for (int row = 0, told = 0; row < count; row++) {
            int game = rows[row * COLUMNS + GAME], coin = rows[row * COLUMNS + COIN];
            pulse.put(Line.ROW, row);
            Object instance = instanceIn(game);
            pulse.put(Line.STAGE, Line.DECIDING);
            for (int slot = 0; slot < slots.size(); slot++) {
                Class<?> type = slots.get(slot);
                double number = questions.getDouble();
                Object value = type == Random.class ? rng
                        : type == int[].class && number < 0 ? scores(questions, (int) -number)
                        : type == int[].class ? history(game, news, told, (int) number)
                        : as(type, number);
                if (slot < assigned.size()) assigned.get(slot).set(instance, value);
                else arguments[slot - assigned.size()] = value;
            }
            told += rows[row * COLUMNS + NEWS];
            double chance = chanceOfRolling(method.invoke(instance, arguments));
            answers.putDouble(chance);
            if (watch != null) watch.afterCall();
            if (coin > chance * (1 << 30)) break;
        }
        return answers;
    }

    /** Each game gets one, made in the games' order. */
    private Object instanceIn(int game) throws ReflectiveOperationException {
        for (; constructor != null && gamesMade <= game; gamesMade++) {
            if (inOrder) instances.clear();
            if (watch != null) watch.endGame();
            instances.put(gamesMade, newInstance());
            if (watch != null) watch.newGame(instances.get(gamesMade));
        }
        return instances.get(game);
    }

    private static int[] scores(ByteBuffer questions, int count) {
        int[] scores = new int[count];
        for (int n = 0; n < count; n++) scores[n] = (int) questions.getDouble();
        return scores;
    }

    private int[] history(int game, int[] news, int from, int added) {
        int[] before = histories.getOrDefault(game, new int[0]);
        int[] turns = Arrays.copyOf(before, before.length + added);
        for (int n = 0; n < added; n++) turns[before.length + n] = news[from + n] / SEATS;
        histories.put(game, turns);
        return turns.clone();
    }

    private double chanceOfRolling(Object answer) {
        if (answer instanceof Boolean rolls) return rolls ? 1 : 0;
        if (answer instanceof Number number) {
            // 0.8f stands for 0.8, as it would in Python. Adding turns -0.0 into 0.0.
            double chance = number instanceof Float ? Double.parseDouble("" + number) : number.doubleValue();
            if (chance >= 0 && chance <= 1) return chance + 0.0;
        }
        boolean isWord = answer instanceof String || answer instanceof Character || answer instanceof Enum;
        String text = answer instanceof Enum<?> choice ? choice.name() : isWord ? answer.toString() : "";
        Double meaning = words.get(text.strip().toLowerCase(Locale.ROOT));
        if (meaning != null) return meaning;
        if (isWord) throw new MeaninglessAnswer('"' + text + '"');
        boolean isPlain = answer == null || answer instanceof Number;
        throw new MeaninglessAnswer(isPlain ? "" + answer : "a " + answer.getClass().getSimpleName() + " object");
    }

    private static Class<?>[] types(String descriptor, ClassLoader loader) {
        return MethodType.fromMethodDescriptorString(descriptor, loader).parameterArray();
    }

    /** The referee has checked that it fits. */
    private static Object as(Class<?> type, double number) {
        if (type == int.class || type == Integer.class) return (int) number;
        if (type == long.class || type == Long.class) return (long) number;
        if (type == short.class) return (short) number;
        if (type == boolean.class || type == Boolean.class) return number != 0;
        if (type == float.class) return (float) number;
        return number;
    }
}
