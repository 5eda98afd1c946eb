package pigtournament;

import java.io.File;
import java.io.IOException;
import java.util.Optional;

/** A thread that does what the main one cannot while an entrant's code is keeping it busy. */
final class Minder extends Thread {
    static final long NO_REFEREE = 0;

    private static final int POLL_MILLISECONDS = 20;
    private static final int POLLS_BETWEEN_CHECKS_OF_REFEREE = 10;
    private static final boolean IS_WINDOWS = File.separatorChar == '\\';

    private final Host host;
    private final Activity activity;
    private final long referee;

    Minder(Host host, Activity activity, long referee) {
        this.host = host;
        this.activity = activity;
        this.referee = referee;
    }

    @Override
    public void run() {
        for (long polls = 1; ; polls++) {
            try {
                Thread.sleep(POLL_MILLISECONDS);
                updateActivity();
                if (polls % POLLS_BETWEEN_CHECKS_OF_REFEREE == 0 && isOrphaned()) {
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
                    Host.halt();
                }
            } catch (IOException | InterruptedException | OutOfMemoryError entrantsDoing) {
                // Whatever the entrant does, this thread must go on.
            }
        }
    }

    private void updateActivity() throws IOException {
        // From outside, a JVM that sleeps looks like one that waits for a processor, which is free.
        if (host.isWaiting()) {
            activity.addSleep(1_000L * POLL_MILLISECONDS);
        }
        if (activity.isAskedWhere()) {
            activity.answerWhere(host.entrantsStack());
        }
    }

    private boolean isOrphaned() {
        if (referee == NO_REFEREE || IS_WINDOWS) {
            return false; // The sandbox, or Windows's job, ends this process with the referee.
        }
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        return parent.isEmpty() || parent.get().pid() != referee;
    }
}
