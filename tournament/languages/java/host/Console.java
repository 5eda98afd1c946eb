package pigtournament;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** The keyboard that an entrant does not have, and the screen that only `watch` shows. */
public final class Console extends OutputStream {
    /** Stands in for FileDescriptor.out, which is the line to the referee. This leads nowhere. */
    public static final FileDescriptor out = FileDescriptor.err;

    private static final int MAX_SHOWN = 10_000; // Bytes, for one decision or one load.

    /** An Error, so that `catch (Exception e)` in a loop does not ask for ever. */
    static final class NobodyAnswers extends Error {}

    private static final class Keyboard extends InputStream {
        @Override
        public int read() {
            throw new NobodyAnswers();
        }
    }

    private final Line line;
    private final Activity activity;
    private final boolean isShown;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private int room = MAX_SHOWN;

    private Console(Line line, Activity activity, boolean isShown) {
        this.line = line;
        this.activity = activity;
        this.isShown = isShown;
    }

    /** Returns a new console, which has replaced System.in, System.out and System.err. */
    static Console install(Line line, Activity activity, boolean isShown) {
        Console console = new Console(line, activity, isShown);
        System.setOut(new PrintStream(console, false, StandardCharsets.UTF_8));
        System.setErr(System.out);
        System.setIn(new Keyboard());
        return console;
    }

    @Override
    public synchronized void write(int letter) throws IOException {
        activity.showPrinting();
        if (!isShown || room == 0) {
            return;
        }
        unsent.write(letter);
        room--;
        if (room == 0) {
            unsent.writeBytes("\n[cut short]".getBytes(StandardCharsets.UTF_8));
        }
        if (letter == '\n') {
            send();
        }
    }

    /** Sends any unfinished line, and makes room for more. This comes before each reply. */
    synchronized void finish() throws IOException {
        if (unsent.size() > 0) {
            send();
        }
        room = MAX_SHOWN;
    }

    private void send() throws IOException {
        line.tell("printed", unsent.toString(StandardCharsets.UTF_8));
        unsent.reset();
    }
}
