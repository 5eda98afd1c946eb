package pigtournament;

import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.*;

/** The main program of a Java entrant's process. languages/player.py says what each request is for. */
public final class Host {
    private static final int POLL_MILLISECONDS = 20, MAX_FRAMES = 100, MAX_MESSAGE = 1_000;

    private final Line line;
    private final Thread main = Thread.currentThread();
    private final Map<String, byte[]> code = new HashMap<>();
    private final Map<String, Double> words = new HashMap<>();
    private List<String> files; // Its data.
    private Console console;
    private Folder folder;
    private Caller caller;
    private byte[] reserve = new byte[1 << 20]; // Given up in order to report a lack of memory.

    /** A new one gives the entrant's classes new static fields. */
    final class Loader extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = code.get(name);
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        /** Its classes lie in no folder, so a resource goes by its own name. */
        @Override
        protected URL findResource(String name) {
            String own = File.separator + name.substring(name.lastIndexOf('/') + 1);
            for (String ending : List.of(File.separator + name.replace('/', File.separatorChar), own)) {
                for (String file : files) {
                    try {
                        if (file.endsWith(ending)) return new File(file).toURI().toURL();
                    } catch (MalformedURLException impossible) {
                        throw new UncheckedIOException(impossible);
                    }
                }
            }
            return null;
        }
    }

    private Host(Line line) {
        this.line = line;
    }

    /** Takes the pulse's file and, unless a sandbox will end it, the referee's process. */
    public static void main(String[] arguments) throws IOException {
        Host host = new Host(new Line(arguments[0]));
        long referee = arguments.length > 1 ? Long.parseLong(arguments[1]) : 0;
        if (referee != 0) new File(arguments[0]).delete(); // So that nothing is left if both are killed.
        new Thread(() -> host.lookAfterItself(referee)).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> host.fail("exit", "", host.main.getStackTrace())));
        host.line.pulse.put(Line.PROCESS, ProcessHandle.current().pid());
        try {
            for (Line.Message message; (message = host.line.receive()) != null; ) host.serve(message);
        } finally {
            Runtime.getRuntime().halt(1); // Skips whatever threads the entrant has left.
        }
    }

    private void serve(Line.Message message) {
        try {
            ByteBuffer answers = message.isQuestions() ? caller.answer(message.body()) : null;
            Object done = message.isQuestions() ? null : perform(message);
            console.finish();
            line.pulse.put(Line.STAGE, Line.IDLE);
            if (answers == null) line.tell("done", done);
            else line.send('a', answers.array(), answers.position());
        } catch (Throwable error) {
            reserve = null;
            while (error.getCause() != null
                    && (error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError)) {
                error = error.getCause();
            }
            Class<?> kind = error.getClass().isAnonymousClass() ? error.getClass().getSuperclass() : error.getClass();
            fail(kind.getSimpleName(), Objects.toString(error.getMessage(), ""), error.getStackTrace());
        }
    }

    private Object perform(Line.Message request) throws IOException, ReflectiveOperationException {
        line.pulse.put(Line.ROW, 0);
        line.pulse.put(Line.STAGE, Line.WATCHING);
        switch (request.text()) {
            case "open" -> {
                console = new Console(line, request.number() != 0);
                files = request.texts();
                for (String word : request.texts()) words.put(word, (double) request.number());
                for (String name : request.texts()) code.put(name, request.bytes());
            }
            case "copy" -> folder = new Folder(Path.of(request.text()), Path.of(request.text()), files);
            case "load" -> {
                line.pulse.put(Line.STAGE, Line.LOADING);
                caller = null;
                Luck.load(request.number());
                caller = new Caller(request, new Loader(), words, line.pulse);
                Luck.endLoading();
            }
            case "weigh" -> {
                if (caller.isStatic()) return 0;
                Watch scales = new Watch(caller.classes, caller.assigned, line.pulse);
                scales.newGame(caller.newInstance());
                return scales.sizeOfInstance();
            }
            case "begin" -> caller.begin(request.number(), request.number() != 0, request.number() != 0);
            default -> {
                return report();
            }
        }
        return null;
    }

    private Map<String, Object> report() throws IOException, ReflectiveOperationException {
        Map<String, Object> seen = new HashMap<>(Map.of("luck_in_loading", Luck.wasDrawnInLoading));
        if (folder != null) seen.put("discarded", folder.changed());
        Watch watch = caller.watch;
        if (watch != null) {
            watch.afterBatch();
            seen.putAll(Map.of("memory", watch.memory, "hidden", watch.hidden, "filled", watch.filled,
                    "is_between_games", watch.isBetweenGames, "outlives_a_game", watch.outlivesAGame,
                    "has_settled", watch.hasSettled()));
        }
        return seen;
    }

    private void fail(String name, String message, StackTraceElement[] stack) {
        try {
            console.finish();
            String start = message.substring(0, Math.min(message.length(), MAX_MESSAGE));
            line.tell("fault", Map.of("name", name, "message", start, "frames", frames(stack)));
        } catch (IOException refereeHasGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** The file and line of each that is the entrant's, innermost first. */
    private List<List<Object>> frames(StackTraceElement[] stack) {
        List<List<Object>> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            String name = frame.getClassName();
            if (code.containsKey(name) && frame.getLineNumber() > 0 && frames.size() < MAX_FRAMES) {
                String folder = name.substring(0, name.lastIndexOf('.') + 1).replace('.', '/');
                frames.add(List.of(folder + frame.getFileName(), frame.getLineNumber()));
            }
        }
        return frames;
    }

    /** From outside, a JVM that sleeps looks like one that waits for a processor, which is free. */
    private void lookAfterItself(long referee) {
        for (long polls = 0; ; polls++) {
            try {
                Thread.sleep(POLL_MILLISECONDS);
                if (main.getState() != Thread.State.RUNNABLE) {
                    line.pulse.put(Line.SLEPT, line.pulse.get(Line.SLEPT) + 1_000L * POLL_MILLISECONDS);
                }
                if (line.pulse.get(Line.WHERE) != 0) {
                    line.log(frames(main.getStackTrace()));
                    line.pulse.put(Line.WHERE, 0);
                }
                if (polls % 10 == 9 && referee != 0 && isGone(referee)) {
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
                    Runtime.getRuntime().halt(1);
                }
            } catch (IOException | InterruptedException | OutOfMemoryError entrantsDoing) {
                continue;
            }
        }
    }

    private static boolean isGone(long referee) {
        boolean isInAJob = File.separatorChar == '\\'; // Windows ends it with the job.
        return !isInAJob && ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L) != referee;
    }
}
