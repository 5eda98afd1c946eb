package pigtournament;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The main program of a Java entrant's process. It does what the referee asks, one thing at a time.
 * requests.py says what each request is for.
 */
public final class Host {
    private static final int MAX_MESSAGE = 1_000;

    private final Line line = new Line();
    private final Thread mainThread = Thread.currentThread();
    private final Activity activity;
    private byte[] reserve = new byte[1 << 20]; // Given up in order to report a lack of memory.

    private volatile Code code = new Code(Map.of(), List.of());
    private Console console;
    private Answers answers;
    private Strategy strategy; // The latest load.
    private Games games; // The latest block.

    private Host(Activity activity) {
        this.activity = activity;
    }

    /** Takes the activity file and, unless a sandbox will end this process, the referee's id. */
    public static void main(String[] arguments) throws IOException {
        Host host = new Host(new Activity(arguments[0]));
        long referee = arguments.length > 1 ? Long.parseLong(arguments[1]) : Minder.NO_REFEREE;
        if (referee != Minder.NO_REFEREE) {
            new File(arguments[0]).delete(); // So that nothing is left if both are killed.
        }
        new Minder(host, host.activity, referee).start();
        Runtime.getRuntime().addShutdownHook(new Thread(host::reportExit));
        host.activity.showProcess();
        try {
            host.serveAll();
        } finally {
            halt();
        }
    }

    /** Ends the process at once, without waiting for any threads that the entrant has left. */
    static void halt() {
        Runtime.getRuntime().halt(1);
    }

    boolean isWaiting() {
        return mainThread.getState() != Thread.State.RUNNABLE;
    }

    List<Frame> entrantsStack() {
        return code.framesIn(mainThread.getStackTrace());
    }

    private void serveAll() throws IOException {
        for (Line.Packet packet = line.receive(); packet != null; packet = line.receive()) {
            try {
                serve(packet);
            } catch (Throwable error) {
                reserve = null;
                reportThrown(error);
            }
        }
    }

    private void serve(Line.Packet packet) throws IOException, ReflectiveOperationException {
        if (packet.isQuestions()) {
            double[] chances = games.answer(new Questions(packet.body()));
            becomeIdle();
            line.sendAnswers(chances);
        } else {
            Object result = perform(new Request(packet.body()));
            becomeIdle();
            line.tell("done", result);
        }
    }

    private void becomeIdle() throws IOException {
        console.finish();
        activity.showStage(Activity.Stage.IDLE);
    }

    /** Returns the result of the request, which is null for most. */
    private Object perform(Request request) throws IOException, ReflectiveOperationException {
        activity.showRow(0);
        activity.showStage(Activity.Stage.WATCHING);
        Object result = null;
        String wanted = request.nextText();
        switch (wanted) {
            case "open" -> open(request);
            case "load" -> load(request);
            case "begin" -> begin(request);
            case "weigh" -> result = weigh();
            case "report" -> result = report();
            default -> throw new IllegalArgumentException(wanted);
        }
        return result;
    }

    private void open(Request request) {
        console = Console.install(line, activity, request.nextBoolean());
        List<String> dataFiles = request.nextTexts();
        Map<String, Double> words = new HashMap<>();
        for (String word : request.nextTexts()) {
            words.put(word, (double) request.nextNumber());
        }
        Map<String, byte[]> classes = new HashMap<>();
        for (String name : request.nextTexts()) {
            classes.put(name, request.nextBytes());
        }
        answers = new Answers(words);
        code = new Code(classes, dataFiles);
    }

    private void load(Request request) throws ReflectiveOperationException {
        activity.showStage(Activity.Stage.LOADING);
        // The last load's memory must be free before the next needs its own.
        strategy = null;
        games = null;
        Luck.beginLoading(request.nextNumber());
        strategy = new Strategy(request, code.newLoader(), activity);
        Luck.endLoading();
    }

    private void begin(Request request) throws ReflectiveOperationException {
        long seed = request.nextNumber();
        boolean areInOrder = request.nextBoolean();
        boolean isWatched = request.nextBoolean();
        boolean mapsAreMemos = request.nextBoolean();
        games = null;
        Luck.beginGames(seed);
        Watch watch = isWatched ? new Watch(strategy, activity, mapsAreMemos) : null;
        games = new Games(strategy, answers, activity, areInOrder, watch);
    }

    /** Returns about how many words of memory each instance of the strategy has to itself. */
    private long weigh() throws ReflectiveOperationException {
        if (strategy.isStatic()) {
            return 0;
        }
        Watch watch = new Watch(strategy, activity, false);
        watch.newGame(strategy.newInstance());
        return watch.sizeOfInstance();
    }

    private Map<String, Object> report() throws ReflectiveOperationException {
        Map<String, Object> seen = new HashMap<>();
        seen.put("luck_in_loading", Luck.wasDrawnInLoading());
        if (games != null && games.watch != null) {
            seen.putAll(games.watch.report());
        }
        return seen;
    }

    private void reportExit() {
        reportFault("exit", "", entrantsStack());
    }

    private void reportThrown(Throwable thrown) {
        Throwable error = thrown;
        while (isOnlyAWrapper(error) && error.getCause() != null) {
            error = error.getCause();
        }
        Class<?> type = error.getClass();
        if (type.isAnonymousClass()) {
            type = type.getSuperclass();
        }
        String message = Objects.toString(error.getMessage(), "");
        reportFault(type.getSimpleName(), message, code.framesIn(error.getStackTrace()));
    }

    private static boolean isOnlyAWrapper(Throwable error) {
        return error instanceof InvocationTargetException
                || error instanceof ExceptionInInitializerError;
    }

    private void reportFault(String name, String message, List<Frame> stack) {
        List<Object> frames = new ArrayList<>();
        for (Frame frame : stack) {
            frames.add(List.of(frame.file(), frame.line()));
        }
        String start = message.substring(0, Math.min(message.length(), MAX_MESSAGE));
        try {
            console.finish();
            line.tell("fault", Map.of("name", name, "message", start, "frames", frames));
        } catch (IOException refereeHasGone) {
            halt();
        }
    }
}
