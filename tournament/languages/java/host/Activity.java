package pigtournament;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A few numbers, shared with the referee through a file, that show what this process is doing. They
 * let the referee place a hang or a crash. processes/activity.py lays them out.
 */
final class Activity {
    /** In the order that the referee numbers them. */
    enum Stage { IDLE, LOADING, MAKING, DECIDING, WATCHING }

    private static final int PROCESS_ID = 0;
    private static final int STAGE = 1;
    private static final int BEAT = 2;
    private static final int ROW = 3;
    private static final int SLEPT = 7;
    private static final int WHERE = 8;
    private static final int PRINTED = 9;
    private static final int BYTES = 80;

    private final RandomAccessFile file;
    private final LongBuffer numbers;
    private Stage shownStage;

    Activity(String path) throws IOException {
        file = new RandomAccessFile(path, "rw");
        ByteBuffer shared = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
        numbers = shared.order(ByteOrder.nativeOrder()).asLongBuffer();
    }

    void showProcess() {
        numbers.put(PROCESS_ID, ProcessHandle.current().pid());
    }

    void showStage(Stage stage) {
        if (stage != shownStage) { // This comes before each decision, and writing is slower.
            shownStage = stage;
            numbers.put(STAGE, stage.ordinal());
        }
    }

    void showRow(int row) {
        numbers.put(ROW, row);
    }

    void showPrinting() {
        numbers.put(PRINTED, 1);
    }

    /** Shows that long work of the host's own is moving on, so that it is not taken for a hang. */
    void beat() {
        numbers.put(BEAT, numbers.get(BEAT) + 1);
    }

    void addSleep(long microseconds) {
        numbers.put(SLEPT, numbers.get(SLEPT) + microseconds);
    }

    boolean isAskedWhere() {
        return numbers.get(WHERE) != 0;
    }

    /** Adds the stack to the crash log, which follows the numbers. crash_log.py reads it. */
    void answerWhere(List<Frame> stack) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Frame frame : stack) {
            text.append(frame.line()).append(' ').append(frame.file()).append('\n');
        }
        text.append("end\n");
        file.seek(file.length());
        file.write(text.toString().getBytes(StandardCharsets.UTF_8));
        numbers.put(WHERE, 0);
    }
}
