package pigtournament;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** What watching a strategy has shown so far. */
final class Findings {
    private static final int EARLY_FRACTION = 10; // The first tenth of the calls are early.

    private String memory = ""; // The first variable to change by more than a memo filling.
    private boolean isBetweenGames; // That change came as an instance was made.
    private String hidden = ""; // The first variable to hold what cannot be inspected.
    private int memoFills;
    private int calls;
    private final Map<String, Integer> lastSharedChange = new HashMap<>(); // In which call.

    void noteCall() {
        calls++;
    }

    void noteMemoFill() {
        memoFills++;
    }

    void noteMemory(String variable) {
        if (!hasMemory()) {
            memory = variable;
        }
    }

    void noteThatMemoryIsBetweenGames() {
        isBetweenGames = true;
    }

    void noteSharedChange(String variable) {
        lastSharedChange.put(variable, calls);
    }

    void noteHidden(String variable) {
        if (hidden.isEmpty()) {
            hidden = variable;
        }
    }

    boolean hasMemory() {
        return !memory.isEmpty();
    }

    /** Returns them under the names that requests.py reads. */
    Map<String, Object> asMap() {
        return Map.of(
                "memory", memory,
                "is_between_games", isBetweenGames,
                "hidden", hidden,
                "memo_fills", memoFills,
                "outlives_a_game", !lastSharedChange.isEmpty(),
                "has_settled", hasSettled());
    }

    /** Whether something shared was set early on and then left alone, as a cache's entries are. */
    private boolean hasSettled() {
        return !lastSharedChange.isEmpty()
                && Collections.min(lastSharedChange.values()) < calls / EARLY_FRACTION;
    }
}
