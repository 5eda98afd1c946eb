package pigtournament;

import java.io.*;
import java.nio.charset.StandardCharsets;

/** The keyboard that an entrant does not have, and the screen that only `watch` shows. */
public final class Console extends OutputStream {
    /** Stands in for FileDescriptor.out, which is the line to the referee. This leads nowhere. */
    public static final FileDescriptor out = FileDescriptor.err;

    private static final int MAX_SHOWN = 10_000; // Bytes, for one decision or one load.

    /** An Error, so that `catch (Exception e)` in a loop does not ask for ever. */
    static final class NobodyAnswers extends Error {}

    private final Line line;
    private final boolean isShown;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private int room = MAX_SHOWN;

    Console(Line line, boolean isShown) {
        this.line = line;
        this.isShown = isShown;
        System.setOut(new PrintStream(this, false, StandardCharsets.UTF_8));
        System.setErr(System.out);
        System.setIn(new InputStream() {
            @Override
            public int read() {
                throw new NobodyAnswers();
            }
        });
    }

    @Override
    public synchronized void write(int letter) throws IOException {
        line.pulse.put(Line.PRINTED, 1);
        if (!isShown || room == 0) return;
        unsent.write(letter);
        if (--room == 0) unsent.writeBytes("\n[cut short]".getBytes(StandardCharsets.UTF_8));
        if (letter == '\n') send();
    }

    /** Before each reply. */
    synchronized void finish() throws IOException {
        if (unsent.size() > 0) send();
        room = MAX_SHOWN;
    }

    private void send() throws IOException {
        line.tell("printed", unsent.toString(StandardCharsets.UTF_8));
        unsent.reset();
    }
}
