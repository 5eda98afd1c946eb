package pigtournament;

import java.nio.ByteBuffer;

/**
 * A batch of positions to decide. It has two counts, a row for each position, and the turns that
 * have lately finished, all as pig/questions.py lays out. Then come the numbers to hand to the
 * strategy, row by row, as slots.py writes them.
 */
final class Questions {
    private static final int GAME = 0;
    private static final int NEW_TURNS = 5;
    private static final int COIN = 6;
    private static final int COLUMNS = 8;
    private static final int SEATS = 8;
    private static final int LARGEST_COIN = 1 << 30;

    final int count;

    private final int[] rows;
    private final int[] finishedTurns;
    private final double[] numbers;
    private int row = -1;
    private int firstNewTurn; // Where this row's part of finishedTurns starts.
    private int numbersRead;

    Questions(ByteBuffer body) {
        count = body.getInt();
        rows = new int[count * COLUMNS];
        finishedTurns = new int[body.getInt()];
        body.asIntBuffer().get(rows).get(finishedTurns);
        int integers = rows.length + finishedTurns.length;
        body.position(body.position() + Integer.BYTES * integers);
        numbers = new double[body.remaining() / Double.BYTES];
        body.asDoubleBuffer().get(numbers);
    }

    /** Moves to the next row, which at first is row 0. Returns false if there is none. */
    boolean advance() {
        if (row >= 0) {
            firstNewTurn += newTurnCount();
        }
        row++;
        return row < count;
    }

    int row() {
        return row;
    }

    int game() {
        return rows[row * COLUMNS + GAME];
    }

    /** Returns how many turns of this game have finished since the strategy was last asked. */
    int newTurnCount() {
        return rows[row * COLUMNS + NEW_TURNS];
    }

    int pointsOfNewTurn(int n) {
        return finishedTurns[firstNewTurn + n] / SEATS;
    }

    /** Whether the rows are the rest of one turn, and this answer means that it holds here. */
    boolean endsTurn(double chanceOfRolling) {
        return rows[row * COLUMNS + COIN] > chanceOfRolling * LARGEST_COIN;
    }

    double nextNumber() {
        return numbers[numbersRead++];
    }

    int[] nextScores(int opponents) {
        int[] scores = new int[opponents];
        for (int n = 0; n < opponents; n++) {
            scores[n] = (int) nextNumber();
        }
        return scores;
    }
}
