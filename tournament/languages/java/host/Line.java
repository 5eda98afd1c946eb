package pigtournament;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;

/**
 * The line to the referee, over standard input and output. Each packet is a kind, a length, and
 * that many bytes, as processes/protocol.py lays out.
 */
final class Line {
    private static final byte JSON = 'j';
    private static final byte QUESTIONS = 'q';
    private static final byte ANSWERS = 'a';
    private static final int HEADER_BYTES = 5;

    /** Either a batch of questions or a request. */
    record Packet(boolean isQuestions, ByteBuffer body) {}

    private final InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    /** Returns a buffer over the bytes that reads and writes numbers as the referee does. */
    private static ByteBuffer buffer(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    /** Waits for the next packet. Returns null once the referee has gone. */
    Packet receive() throws IOException {
        ByteBuffer header = buffer(in.readNBytes(HEADER_BYTES));
        if (header.remaining() < HEADER_BYTES) {
            return null;
        }
        byte kind = header.get();
        int length = header.getInt();
        return new Packet(kind == QUESTIONS, buffer(in.readNBytes(length)));
    }

    void sendAnswers(double[] answers) throws IOException {
        byte[] body = new byte[Double.BYTES * answers.length];
        buffer(body).asDoubleBuffer().put(answers);
        send(ANSWERS, body);
    }

    /** Sends a JSON object whose only key says what it is. */
    void tell(String key, Object value) throws IOException {
        String json = Json.of(Collections.singletonMap(key, value));
        send(JSON, json.getBytes(StandardCharsets.UTF_8));
    }

    private synchronized void send(byte kind, byte[] body) throws IOException {
        ByteBuffer packet = buffer(new byte[HEADER_BYTES + body.length]);
        packet.put(kind).putInt(body.length).put(body);
        out.write(packet.array());
    }
}
