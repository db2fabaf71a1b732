package dev.goldfish.service.live;

import dev.goldfish.service.live.streams.CallRecord;
import dev.goldfish.service.live.streams.FinalStreamStates;
import dev.goldfish.service.platform.storage.Database;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Repository;

/** Stores journals and the last calls of closed streams. Callers must hold the session's row lock in a transaction. */
@Repository
class JournalRepository {
    private static final Duration CLOSED_STREAM_RETENTION = Duration.ofDays(1);

    /** The serialized journal of one commit. An empty array marks a checkpoint that replaced all earlier rows. */
    @SuppressWarnings("ArrayRecordComponent") // The array is never modified or compared.
    record JournalRow(byte[] journal) {
        boolean isCheckpoint() {
            return journal.length == 0;
        }
    }

    private final Database database;

    JournalRepository(Database database) {
        this.database = database;
    }

    void appendJournal(String sessionId, long revision, byte[] journal) {
        executeUpdate(
                "insert into live_log (session_id, revision, journal) values (?, ?, ?)", sessionId, revision, journal);
    }

    List<JournalRow> findAfterRevision(String sessionId, long revision) {
        return database.getReadClient()
                .sql("select journal from live_log where session_id = ? and revision > ? order by revision")
                .params(sessionId, revision)
                .query((row, _) -> new JournalRow(row.getBytes(1)))
                .list();
    }

    /**
     * Replaces the session's journals with a checkpoint marker at {@code revision}, and stores {@code closedStreams},
     * which the checkpoint excludes.
     */
    void truncateAtCheckpoint(String sessionId, long revision, Map<String, CallRecord> closedStreams) {
        executeUpdate("delete from live_log where session_id = ?", sessionId);
        appendJournal(sessionId, revision, new byte[0]);
        long nowMillis = System.currentTimeMillis();
        closedStreams.forEach((streamName, lastCall) -> executeUpdate(
                """
                insert into gone_streams
                    (session_id, stream, sequence, fingerprint, cell, probability, policy_version, stored_at)
                values (?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (session_id, stream) do update set
                    sequence = excluded.sequence, fingerprint = excluded.fingerprint, cell = excluded.cell,
                    probability = excluded.probability, policy_version = excluded.policy_version,
                    stored_at = excluded.stored_at""",
                sessionId,
                streamName,
                lastCall.sequence(),
                lastCall.fingerprint(),
                lastCall.entryIndex(),
                lastCall.probability(),
                lastCall.policyVersion(),
                nowMillis));
        executeUpdate(
                "delete from gone_streams where session_id = ? and stored_at < ?",
                sessionId,
                nowMillis - CLOSED_STREAM_RETENTION.toMillis());
    }

    Optional<CallRecord> findLastCall(String sessionId, String streamName) {
        return database.getReadClient()
                .sql("""
                        select sequence, fingerprint, cell, probability, policy_version
                        from gone_streams where session_id = ? and stream = ?""")
                .params(sessionId, streamName)
                .query((row, _) ->
                        new CallRecord(row.getLong(1), row.getLong(2), row.getInt(3), row.getDouble(4), row.getLong(5)))
                .optional();
    }

    /** Replaces the journals of a session that is being stopped with one row that contains {@code streamStates}. */
    void saveFinalStreamStates(String sessionId, long revision, FinalStreamStates streamStates) {
        executeUpdate("delete from live_log where session_id = ?", sessionId);
        appendJournal(sessionId, revision, streamStates.saveCheckpoint());
    }

    /** Requires a finished session. The result has no streams if an earlier release stopped it. */
    FinalStreamStates loadFinalStreamStates(String sessionId) {
        FinalStreamStates streamStates = new FinalStreamStates();
        findAfterRevision(sessionId, -1).forEach(row -> streamStates.restoreCheckpoint(row.journal()));
        return streamStates;
    }

    private void executeUpdate(String sql, Object... parameters) {
        database.runInTransaction(client -> client.sql(sql).params(parameters).update());
    }
}
