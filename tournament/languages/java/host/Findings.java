package pigtournament;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What watching a strategy has shown so far. */
final class Findings {
    private String memory = ""; // The first variable to change by more than a memo filling.
    private boolean isBetweenGames; // That change came as an instance was made.
    private String hidden = ""; // The first variable to hold what cannot be inspected.
    private int memoFills;
    private boolean outlivesAGame;
    private final Set<String> filled = new HashSet<>();
    private final Map<String, String> setOnce = new HashMap<>(); // See observations.py.

    void noteMemoFill(String variable, Object value) {
        memoFills++;
        boolean isFirst = filled.add(variable);
        if (isFirst && value != null && Contents.isValue(value)) {
            setOnce.put(variable, Integer.toString(value.hashCode()));
        } else {
            setOnce.remove(variable);
        }
    }

    void noteMemory(String variable) {
        if (!hasMemory()) {
            memory = variable;
        }
    }

    void noteThatMemoryIsBetweenGames() {
        isBetweenGames = true;
    }

    void noteSharedChange() {
        outlivesAGame = true;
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
                "outlives_a_game", outlivesAGame,
                "set_once", setOnce);
    }
}
