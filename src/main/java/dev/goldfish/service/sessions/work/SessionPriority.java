package dev.goldfish.service.sessions.work;

import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.Session.PendingCommand;
import dev.goldfish.service.sessions.SessionRequest;
import java.time.Duration;

/** The scheduling priority of a session. Sessions of equal priority are scheduled round-robin. */
enum SessionPriority {
    EXPERIMENT(10, Duration.ofSeconds(2)),
    RESUMED(20, Duration.ofSeconds(1)),
    NEW(30, Duration.ofMillis(200)),
    /** A new session with a small step budget, or a session that only needs to be stopped. */
    SHORT_RUNNING(40, Duration.ofMillis(200));

    private static final long MAX_SHORT_RUNNING_STEPS = 1_000_000;

    /** The priority of the scheduler task. Higher values run first. */
    final int rank;

    /** The minimum run time before a session of equal or lower priority can preempt this one. */
    final Duration minTimeSlice;

    SessionPriority(int rank, Duration minTimeSlice) {
        this.rank = rank;
        this.minTimeSlice = minTimeSlice;
    }

    static boolean isShortRunning(SessionRequest request) {
        Long steps = request.steps();
        return steps != null && steps <= MAX_SHORT_RUNNING_STEPS;
    }

    static SessionPriority of(Session session) {
        if (session.getExperimentId() != null) {
            return EXPERIMENT;
        }
        boolean isNew = session.getPolicyVersion() == 0;
        if (session.getPendingCommand() == PendingCommand.STOP
                || (isNew && isShortRunning(session.getRequestWithoutAttachments()))) {
            return SHORT_RUNNING;
        }
        return isNew ? NEW : RESUMED;
    }
}
