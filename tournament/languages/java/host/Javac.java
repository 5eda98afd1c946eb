package pigtournament;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * The main program of the compiler's process, which javac.py talks to. Each line that it reads
 * names some files. It runs a new javac on those, and then prints that one's exit status.
 */
public final class Javac implements Runnable {
    private static final String OUTPUT = "output.txt"; // This gets all that javac has to say.
    private static final int CRASHED = 4; // As javac itself numbers it.

    private final List<String> arguments;

    private Javac(List<String> arguments) {
        this.arguments = arguments;
    }

    /** Takes the options for javac. */
    public static void main(String[] options) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String files = in.readLine(); files != null; files = in.readLine()) {
            List<String> arguments = new ArrayList<>(List.of(options));
            arguments.addAll(List.of(files.split(" ")));
            // This thread goes on reading, so it learns if the referee goes while javac is stuck.
            new Thread(new Javac(arguments)).start();
        }
        Runtime.getRuntime().halt(0);
    }

    @Override
    public void run() {
        try {
            System.out.println(compile());
        } catch (Throwable error) {
            System.out.println(error);
            Runtime.getRuntime().halt(CRASHED);
        }
    }

    private int compile() throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        try (PrintWriter output = new PrintWriter(OUTPUT, StandardCharsets.UTF_8)) {
            return javac.run(output, output, arguments.toArray(new String[0]));
        }
    }
}
