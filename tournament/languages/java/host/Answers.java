package pigtournament;

import java.util.Locale;
import java.util.Map;

/** Works out what a strategy means by whatever it returns, as pig/answers.py does for Python. */
final class Answers {
    /** Its message shows the answer. thrown.py knows it by its name. */
    static final class MeaninglessAnswer extends RuntimeException {
        MeaninglessAnswer(String shown) {
            super(shown);
        }
    }

    private final Map<String, Double> words;

    /** Takes the chance of rolling that each word, such as "hold", stands for. */
    Answers(Map<String, Double> words) {
        this.words = words;
    }

    double chanceOfRolling(Object answer) {
        if (answer instanceof Boolean rolls) {
            return rolls ? 1 : 0;
        } else if (answer instanceof Number number) {
            return chanceIn(number);
        } else if (answer instanceof Enum<?> choice) {
            return meaningOf(choice.name());
        } else if (answer instanceof String || answer instanceof Character) {
            return meaningOf(answer.toString());
        } else if (answer == null) {
            throw new MeaninglessAnswer("null");
        }
        throw new MeaninglessAnswer("a " + answer.getClass().getSimpleName() + " object");
    }

    private static double chanceIn(Number number) {
        double chance = number.doubleValue();
        if (number instanceof Float) {
            // 0.8f stands for 0.8, as it would in Python, and not for 0.800000011920929.
            chance = Double.parseDouble(number.toString());
        }
        if (chance >= 0 && chance <= 1) {
            return Math.abs(chance); // The referee would refuse -0.0.
        }
        throw new MeaninglessAnswer(number.toString());
    }

    private double meaningOf(String word) {
        Double chance = words.get(word.strip().toLowerCase(Locale.ROOT));
        if (chance == null) {
            throw new MeaninglessAnswer('"' + word + '"');
        }
        return chance;
    }
}
