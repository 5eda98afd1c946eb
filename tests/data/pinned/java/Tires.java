public class Tires {
    static int calls = 0;

    public boolean shouldRoll(int turnTotal) {
        calls++;
        return turnTotal < 9 + calls % 7;
    }
}
