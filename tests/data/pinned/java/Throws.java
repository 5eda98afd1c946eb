public class Throws {
    public boolean shouldRoll(int turnTotal) {
        return 10 / (turnTotal - 7) < 3;
    }
}
