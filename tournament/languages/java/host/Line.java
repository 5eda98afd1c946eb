package pigtournament;

import java.io.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** The line to the referee, and the pulse. processes/protocol.py lays both out. */
final class Line {
    static final int PROCESS = 0, STAGE = 1, BEAT = 2, ROW = 3, SLEPT = 7, WHERE = 8, PRINTED = 9;
    static final int IDLE = 0, LOADING = 1, MAKING = 2, DECIDING = 3, WATCHING = 4;
    private static final int PULSE_BYTES = 80, HEADER_BYTES = 5;

    final LongBuffer pulse;
    private final RandomAccessFile crashLog;
    private final InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    record Message(boolean isQuestions, ByteBuffer body) {
        /** A request is a list of fields, each a length and that many bytes. */
        byte[] bytes() {
            byte[] field = new byte[body.getInt()];
            body.get(field);
            return field;
        }

        String text() {
            return new String(bytes(), StandardCharsets.UTF_8);
        }

        long number() {
            return Long.parseUnsignedLong(text());
        }

        List<String> texts() {
            List<String> texts = new ArrayList<>();
            for (long left = number(); left > 0; left--) texts.add(text());
            return texts;
        }
    }

    Line(String pulseFile) throws IOException {
        crashLog = new RandomAccessFile(pulseFile, "rw");
        ByteBuffer shared = crashLog.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, PULSE_BYTES);
        pulse = shared.order(ByteOrder.nativeOrder()).asLongBuffer();
    }

    static ByteBuffer buffer(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    /** Null once the referee has gone. */
    Message receive() throws IOException {
        ByteBuffer header = buffer(in.readNBytes(HEADER_BYTES));
        if (header.remaining() < HEADER_BYTES) return null;
        return new Message(header.get() == 'q', buffer(in.readNBytes(header.getInt())));
    }

    synchronized void send(char kind, byte[] body, int length) throws IOException {
        ByteBuffer message = buffer(new byte[HEADER_BYTES + length]);
        out.write(message.put((byte) kind).putInt(length).put(body, 0, length).array());
    }

    void tell(String key, Object value) throws IOException {
        byte[] body = json(Collections.singletonMap(key, value)).getBytes(StandardCharsets.UTF_8);
        send('j', body, body.length);
    }

    /** In the form of Python's own crash log, which is what the referee reads. */
    void log(List<List<Object>> frames) throws IOException {
        StringBuilder text = new StringBuilder();
        for (List<Object> frame : frames) {
            text.append("File \"").append(frame.get(0)).append("\", line ").append(frame.get(1)).append('\n');
        }
        crashLog.seek(crashLog.length());
        crashLog.write(text.append(" in main\n").toString().getBytes(StandardCharsets.UTF_8));
    }

    private static String json(Object value) {
        StringJoiner items = new StringJoiner(",");
        if (value instanceof Map<?, ?> map) {
            for (var entry : map.entrySet()) items.add(json(entry.getKey()) + ":" + json(entry.getValue()));
            return "{" + items + "}";
        }
        if (value instanceof List<?> list) {
            for (Object item : list) items.add(json(item));
            return "[" + items + "]";
        }
        if (!(value instanceof String text)) return String.valueOf(value);
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            quoted.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return quoted.append('"').toString();
    }
}
