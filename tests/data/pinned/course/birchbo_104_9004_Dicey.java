public class Dicey {
    public boolean shouldRoll(int t) {
        return t < 8 + Math.random() * 8;
    }
}
