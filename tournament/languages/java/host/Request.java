package pigtournament;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A request from the referee, whose fields are read in order. Each is a length and that many bytes,
 * and the first says what is wanted. requests.py writes them.
 */
final class Request {
    private final ByteBuffer body;

    Request(ByteBuffer body) {
        this.body = body;
    }

    byte[] nextBytes() {
        byte[] field = new byte[body.getInt()];
        body.get(field);
        return field;
    }

    String nextText() {
        return new String(nextBytes(), StandardCharsets.UTF_8);
    }

    long nextNumber() {
        return Long.parseUnsignedLong(nextText());
    }

    boolean nextBoolean() {
        return nextNumber() != 0;
    }

    /** Reads a count, and then that many texts. */
    List<String> nextTexts() {
        long count = nextNumber();
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            texts.add(nextText());
        }
        return texts;
    }
}
