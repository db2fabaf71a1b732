package dev.goldfish.service.sessions.work;

import dev.goldfish.service.sessions.Session;

/** Identifies one attempt of a session, so that writes of a stale attempt are discarded. It is also the unique task id. */
record FencingToken(String sessionId, long attempt) {
    static FencingToken of(Session session) {
        return new FencingToken(session.getId(), session.getAttempt());
    }

    static FencingToken parse(String taskId) {
        int separatorIndex = taskId.indexOf('/');
        return new FencingToken(
                taskId.substring(0, separatorIndex), Long.parseLong(taskId.substring(separatorIndex + 1)));
    }

    /** Returns false after the session has been paused, requeued, finished or failed. */
    boolean isValidFor(Session session) {
        return session.getAttempt() == attempt;
    }

    @Override
    public String toString() {
        return sessionId + "/" + attempt;
    }
}
