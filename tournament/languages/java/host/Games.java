package pigtournament;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** One block of games, each of which has its own instance of the strategy and its own history. */
final class Games {
    /** Null unless each call is to be checked for changes. */
    final Watch watch;

    private final Strategy strategy;
    private final Answers answers;
    private final Activity activity;
    private final boolean areInOrder; // Each game is over before the next begins.
    private final Random rng = new Luck();
    private final Map<Integer, Object> instances = new HashMap<>();
    private final Map<Integer, int[]> histories = new HashMap<>();
    private int gamesStarted;
    private int[] history; // That of the current row, or null until a slot has needed it.

    Games(Strategy strategy, Answers answers, Activity activity, boolean areInOrder, Watch watch) {
        this.strategy = strategy;
        this.answers = answers;
        this.activity = activity;
        this.areInOrder = areInOrder;
        this.watch = watch;
    }

    /** Returns the chance of rolling at each position, up to any that ends the turn. */
    double[] answer(Questions questions) throws ReflectiveOperationException {
        double[] chances = new double[questions.count];
        while (questions.advance()) {
            activity.showRow(questions.row());
            double chance = decide(questions);
            chances[questions.row()] = chance;
            if (watch != null) {
                watch.afterCall();
            }
            if (questions.endsTurn(chance)) {
                return Arrays.copyOf(chances, questions.row() + 1);
            }
        }
        return chances;
    }

    private double decide(Questions questions) throws ReflectiveOperationException {
        Object instance = strategy.isStatic() ? null : instanceIn(questions.game());
        activity.showStage(Activity.Stage.DECIDING);
        history = null;
        for (int slot = 0; slot < strategy.slotTypes.length; slot++) {
            strategy.fill(slot, instance, nextValue(questions, strategy.slotTypes[slot]));
        }
        return answers.chanceOfRolling(strategy.call(instance));
    }

    private Object nextValue(Questions questions, Class<?> type) {
        if (type == Random.class) {
            return rng;
        }
        // The first test only saves time: isAssignableFrom is slow until the JVM has optimised it.
        if (!type.isPrimitive() && (type == int[].class || Iterable.class.isAssignableFrom(type))) {
            // A count of scores comes first. The history has a count of 0, as it travels apart.
            int opponents = (int) questions.nextNumber();
            int[] all = opponents > 0 ? questions.nextScores(opponents) : historyAt(questions);
            return type == int[].class ? all : new ArrayList<>(Arrays.stream(all).boxed().toList());
        }
        return Strategy.converted(questions.nextNumber(), type);
    }

    /** Several slots may take the history, but a row's new turns must be added only once. */
    private int[] historyAt(Questions questions) {
        if (history == null) {
            history = updatedHistory(questions);
        }
        return history.clone(); // The strategy may change what it is given.
    }

    private int[] updatedHistory(Questions questions) {
        int[] before = histories.getOrDefault(questions.game(), new int[0]);
        int[] after = Arrays.copyOf(before, before.length + questions.newTurnCount());
        for (int n = 0; n < questions.newTurnCount(); n++) {
            after[before.length + n] = questions.pointsOfNewTurn(n);
        }
        histories.put(questions.game(), after);
        return after;
    }

    /** Instances are made in the order of their games, even for a game that asks nothing. */
    private Object instanceIn(int game) throws ReflectiveOperationException {
        while (gamesStarted <= game) {
            startGame();
        }
        return instances.get(game);
    }

    private void startGame() throws ReflectiveOperationException {
        if (areInOrder) {
            instances.clear();
        }
        if (watch != null) {
            watch.endGame();
        }
        Object instance = strategy.newInstance();
        instances.put(gamesStarted, instance);
        gamesStarted++;
        if (watch != null) {
            watch.newGame(instance);
        }
    }
}
