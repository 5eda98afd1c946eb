public class Steady {
    /** Hold at 11, or at 15 when behind. */
    public boolean shouldRoll(int turnTotal, int score, int opponentScore) {
        return turnTotal < (score < opponentScore ? 15 : 11);
    }
}
