package dev.goldfish.service.sessions;

import dev.goldfish.core.training.LearningCurve.CurvePoint;
import java.util.List;
import java.util.Optional;

/**
 * Runs the learning and the status transitions for one kind of session, simulated or live.
 *
 * <p>Stop, pause and resume return the session's state after the call. If the session is still active after a stop or a
 * pause, the backend completes the command asynchronously.
 */
public interface SessionBackend {
    /** Returns true if this backend handles the sessions whose request has the field {@code live}. */
    boolean isLive();

    /** Validates the request and returns it with defaults applied. */
    SessionRequest resolveRequest(SessionRequest request);

    /**
     * Runs a short session to completion on the calling thread, before the session is stored.
     *
     * @return the update that marks the session finished, or empty if it must run asynchronously
     */
    default Optional<SessionUpdate> tryRunInline(SessionRequest resolvedRequest) {
        return Optional.empty();
    }

    /** Sets the initial status of a new session, in the transaction that then inserts it. */
    void initializeSession(Session session);

    Session stopSession(String id);

    Session pauseSession(String id);

    Session resumeSession(String id);

    /** Returns the latest policy. Every {@code /actions} request calls this, so it must be fast. */
    PolicySnapshot getPolicySnapshot(Session session);

    /** Returns the learning curve if {@link ArtifactType#CURVE} does not contain it yet. */
    default Optional<List<CurvePoint>> findUnsavedCurve(Session session) {
        return Optional.empty();
    }
}
