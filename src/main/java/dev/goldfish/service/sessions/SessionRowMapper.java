package dev.goldfish.service.sessions;

import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.service.sessions.Session.PendingCommand;
import dev.goldfish.service.sessions.Session.SessionMetadata;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import tools.jackson.databind.json.JsonMapper;

/** Maps a session to SQL parameters, and a result row to a session. */
final class SessionRowMapper implements RowMapper<Session> {
    private static final String PENDING_COMMAND_COLUMN = "wish";
    private static final List<String> IMMUTABLE_COLUMNS = List.of(
            "id", "created_at", "live", "model_id", "experiment_id", "request", "attachments_blob", "format_version");
    private static final List<String> MUTABLE_COLUMNS = Stream.concat(
                    Stream.of(
                            "revision",
                            "changed_at",
                            "status",
                            PENDING_COMMAND_COLUMN,
                            "attempt",
                            "crashes",
                            "progress",
                            "error",
                            "outcome",
                            "policy_version"),
                    Stream.of(ArtifactType.values()).map(ArtifactType::getColumnName))
            .toList();

    static final String INSERT_SQL = "insert into sessions (%s, %s) values (?%s)"
            .formatted(
                    String.join(", ", MUTABLE_COLUMNS),
                    String.join(", ", IMMUTABLE_COLUMNS),
                    ", ?".repeat(IMMUTABLE_COLUMNS.size() + MUTABLE_COLUMNS.size() - 1));
    static final String UPDATE_SQL =
            "update sessions set %s = ? where id = ?".formatted(String.join(" = ?, ", MUTABLE_COLUMNS));

    private final JsonMapper jsonMapper;

    SessionRowMapper(JsonMapper jsonMapper) {
        this.jsonMapper = jsonMapper;
    }

    List<@Nullable Object> toInsertParameters(Session session) {
        SessionMetadata metadata = session.metadata;
        List<@Nullable Object> parameters = toUpdateParameters(session);
        parameters.add(metadata.createdAtMillis());
        parameters.add(metadata.live());
        parameters.add(metadata.request().modelId());
        parameters.add(metadata.experimentId());
        parameters.add(jsonMapper.writeValueAsString(metadata.request()));
        parameters.add(metadata.attachmentsBlobId());
        parameters.add(metadata.formatVersion().toNumber());
        return parameters;
    }

    /** The id is last: it is the key of the update, and the first immutable column of the insert. */
    List<@Nullable Object> toUpdateParameters(Session session) {
        List<@Nullable Object> parameters = new ArrayList<>();
        parameters.add(session.revision);
        parameters.add(session.changedAtMillis);
        parameters.add(session.status.name());
        parameters.add(session.pendingCommand == null ? null : session.pendingCommand.name());
        parameters.add(session.attempt);
        parameters.add(session.crashCount);
        parameters.add(jsonMapper.writeValueAsString(session.progress));
        parameters.add(session.errorMessage);
        parameters.add(session.resultSummary == null ? null : jsonMapper.writeValueAsString(session.resultSummary));
        parameters.add(session.policyVersion);
        Stream.of(ArtifactType.values()).forEach(type -> parameters.add(session.artifactBlobIds.get(type)));
        parameters.add(session.getId());
        return parameters;
    }

    @Override
    public Session mapRow(ResultSet row, int rowIndex) throws SQLException {
        Session session = new Session(new SessionMetadata(
                row.getString("id"),
                row.getLong("created_at"),
                row.getBoolean("live"),
                row.getString("experiment_id"),
                jsonMapper.readValue(row.getString("request"), SessionRequest.class),
                row.getString("attachments_blob"),
                FormatVersion.fromNumber(row.getInt("format_version"))));
        String pendingCommandName = row.getString(PENDING_COMMAND_COLUMN);
        String resultSummaryJson = row.getString("outcome");
        session.revision = row.getLong("revision");
        session.changedAtMillis = row.getLong("changed_at");
        session.status = SessionStatus.valueOf(row.getString("status"));
        session.pendingCommand = pendingCommandName == null ? null : PendingCommand.valueOf(pendingCommandName);
        session.attempt = row.getLong("attempt");
        session.crashCount = row.getInt("crashes");
        session.progress = jsonMapper.readValue(row.getString("progress"), SessionProgress.class);
        session.errorMessage = row.getString("error");
        session.resultSummary =
                resultSummaryJson == null ? null : jsonMapper.readValue(resultSummaryJson, ResultSummary.class);
        session.policyVersion = row.getLong("policy_version");
        for (ArtifactType type : ArtifactType.values()) {
            String blobId = row.getString(type.getColumnName());
            if (blobId != null) {
                session.artifactBlobIds.put(type, blobId);
            }
        }
        return session;
    }
}
