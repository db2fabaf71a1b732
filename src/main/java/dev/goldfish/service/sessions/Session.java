package dev.goldfish.service.sessions;

import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.service.platform.ApiException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of the sessions table. Mutate it only while {@link SessionRepository} holds its row lock. */
public final class Session {
    /** A user command that a worker has not executed yet. */
    public enum PendingCommand {
        PAUSE,
        STOP
    }

    /** The immutable columns. {@code request} has no attachments; {@link SessionRequestRepository} loads them. */
    record SessionMetadata(
            String id,
            long createdAtMillis,
            boolean live,
            @Nullable String experimentId,
            SessionRequest request,
            @Nullable String attachmentsBlobId,
            FormatVersion formatVersion) {}

    final SessionMetadata metadata;
    final Map<ArtifactType, String> artifactBlobIds = new EnumMap<>(ArtifactType.class);
    long revision;
    long changedAtMillis;
    SessionStatus status = SessionStatus.QUEUED;

    @Nullable
    PendingCommand pendingCommand;

    long attempt;
    int crashCount;
    SessionProgress progress = SessionProgress.INITIAL;

    @Nullable
    String errorMessage;

    @Nullable
    ResultSummary resultSummary;

    long policyVersion;

    Session(SessionMetadata metadata) {
        this.metadata = metadata;
    }

    /**
     * Throws a 409 error if a stop is pending or the status is not in {@code expectedStatuses}.
     *
     * @param operation a past participle for the message, such as "paused"
     */
    public void requireStatus(String operation, SessionStatus... expectedStatuses) {
        if (pendingCommand == PendingCommand.STOP || !List.of(expectedStatuses).contains(status)) {
            String expected = Stream.of(expectedStatuses)
                    .map(SessionStatus::toString)
                    .collect(Collectors.joining(", "))
                    .replaceFirst(", (\\w+)$", " or $1");
            throw ApiException.conflict("Session %s is %s; only a %s session can be %s."
                    .formatted(
                            getId(), pendingCommand == PendingCommand.STOP ? "stopping" : status, expected, operation));
        }
    }

    /** Increments the attempt number, which invalidates the fencing tokens of all earlier attempts. */
    public void markQueued() {
        status = SessionStatus.QUEUED;
        attempt++;
    }

    public void markRunning() {
        status = SessionStatus.RUNNING;
    }

    public void setPendingCommand(PendingCommand command) {
        pendingCommand = command;
    }

    public void markPaused() {
        markInactive(SessionStatus.PAUSED);
    }

    public void markFinished(ResultSummary resultSummary) {
        this.resultSummary = resultSummary;
        markInactive(SessionStatus.FINISHED);
    }

    public void markFailed(String errorMessage) {
        this.errorMessage = errorMessage;
        markInactive(SessionStatus.FAILED);
    }

    public void setProgress(SessionProgress progress) {
        this.progress = progress;
    }

    /** Also resets the crash count, because a saved policy shows that the session makes progress. */
    public void recordSavedPolicy(long version) {
        policyVersion = version;
        crashCount = 0;
    }

    /** Returns the number of crashed attempts since the last saved policy, including this one. */
    public int incrementCrashCount() {
        return ++crashCount;
    }

    private void markInactive(SessionStatus inactiveStatus) {
        status = inactiveStatus;
        pendingCommand = null;
        attempt++;
    }

    public String getId() {
        return metadata.id;
    }

    /** The revision increases with every write. */
    public long getRevision() {
        return revision;
    }

    public Instant getCreatedAt() {
        return Instant.ofEpochMilli(metadata.createdAtMillis);
    }

    public Instant getChangedAt() {
        return Instant.ofEpochMilli(changedAtMillis);
    }

    public boolean isLive() {
        return metadata.live;
    }

    public @Nullable String getExperimentId() {
        return metadata.experimentId;
    }

    /** Returns the request without {@code problemParameters}, {@code model}, {@code live} and {@code initialPolicy}. */
    public SessionRequest getRequestWithoutAttachments() {
        return metadata.request;
    }

    public SessionStatus getStatus() {
        return status;
    }

    public @Nullable PendingCommand getPendingCommand() {
        return pendingCommand;
    }

    public long getAttempt() {
        return attempt;
    }

    public SessionProgress getProgress() {
        return progress;
    }

    public @Nullable String getErrorMessage() {
        return errorMessage;
    }

    public @Nullable ResultSummary getResultSummary() {
        return resultSummary;
    }

    public long getPolicyVersion() {
        return policyVersion;
    }
}
