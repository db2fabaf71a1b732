package dev.goldfish.service.sessions;

import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.storage.BlobStore;
import dev.goldfish.service.platform.storage.BlobStore.PendingBlob;
import dev.goldfish.service.platform.storage.Database;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** The sessions table. Every update locks one row, modifies it, and notifies this node's listeners after the commit. */
@Repository
public class SessionRepository {
    private static final int MAX_READ_RETRIES = 3;

    private final Database database;
    private final BlobStore blobStore;
    private final SessionRowMapper rowMapper;
    private final List<BiConsumer<String, Optional<Session>>> listeners = new CopyOnWriteArrayList<>();

    SessionRepository(Database database, BlobStore blobStore, JsonMapper jsonMapper) {
        this.database = database;
        this.blobStore = blobStore;
        this.rowMapper = new SessionRowMapper(jsonMapper);
    }

    public Optional<Session> findById(String id) {
        return selectSessions("where id = ?", id).stream().findAny();
    }

    public Session getById(String id) {
        return findById(id).orElseThrow(() -> createNotFoundException(id));
    }

    /** Locks the row with a no-op update, which works on both databases; SQLite has no {@code select for update}. */
    public Optional<Session> findByIdForUpdate(String id) {
        return database.callInTransaction(
                jdbc -> jdbc.sql("update sessions set revision = revision where id = ? returning *")
                        .param(id)
                        .query(rowMapper)
                        .optional());
    }

    /** Returns an experiment's sessions in creation order. */
    public List<Session> findByExperimentId(String experimentId) {
        return selectSessions("where experiment_id = ? order by id", experimentId);
    }

    public Optional<Session> findLastActiveByExperimentId(String experimentId) {
        String clauses = "where experiment_id = ? and status in ('QUEUED', 'RUNNING') order by id desc limit 1";
        return selectSessions(clauses, experimentId).stream().findAny();
    }

    /** Returns an experiment's session count by status. Statuses with a count of 0 are omitted. */
    public Map<SessionStatus, Long> countStatusesByExperimentId(String experimentId) {
        Map<SessionStatus, Long> counts = new EnumMap<>(SessionStatus.class);
        database.getReadClient()
                .sql("select status, count(*) from sessions where experiment_id = ? group by status")
                .param(experimentId)
                .query(row -> {
                    counts.put(SessionStatus.valueOf(row.getString(1)), row.getLong(2));
                });
        return counts;
    }

    public PageResponse<Session> findPage(
            @Nullable SessionStatus status, @Nullable String experimentId, PageRequest pageRequest) {
        String whereClause = "where 1 = 1" + (status == null ? "" : " and status = ?")
                + (experimentId == null ? "" : " and experiment_id = ?");
        Object[] parameters = Stream.of(status == null ? null : status.name(), experimentId)
                .filter(Objects::nonNull)
                .toArray();
        return pageRequest.queryPage(database.getReadClient(), "*", "sessions " + whereClause, rowMapper, parameters);
    }

    /** Applies {@code mutation} in one transaction. If it throws, nothing is written. */
    public Session updateSession(String id, Consumer<Session> mutation) {
        return updateSessionIf(id, _ -> true, Map.of(), mutation).orElseThrow(() -> createNotFoundException(id));
    }

    /** Atomically applies {@code mutation} and replaces {@code artifacts}, if the session exists and meets {@code condition}. */
    public Optional<Session> updateSessionIf(
            String id, Predicate<Session> condition, Map<ArtifactType, byte[]> artifacts, Consumer<Session> mutation) {
        Map<ArtifactType, PendingBlob> pendingBlobs = new EnumMap<>(ArtifactType.class);
        try {
            artifacts.forEach((type, bytes) -> pendingBlobs.put(type, blobStore.createPendingBlob(bytes)));
            return database.callInTransaction(_ -> findByIdForUpdate(id)
                    .filter(condition)
                    .map(session -> {
                        mutation.accept(session);
                        pendingBlobs.forEach((type, pendingBlob) -> replaceArtifact(session, type, pendingBlob));
                        saveSession(session, Map.of());
                        return session;
                    }));
        } finally {
            pendingBlobs.values().forEach(PendingBlob::close);
        }
    }

    /** Writes the session and replaces {@code artifacts}. Call it in the transaction of {@link #findByIdForUpdate}. */
    public void saveSession(Session session, Map<ArtifactType, byte[]> artifacts) {
        replaceArtifacts(session, artifacts);
        if (session.status == SessionStatus.FINISHED) {
            deleteBlobIfPresent(session.artifactBlobIds.remove(ArtifactType.CHECKPOINT));
        }
        session.revision++;
        session.changedAtMillis = System.currentTimeMillis();
        database.runInTransaction(jdbc -> jdbc.sql(SessionRowMapper.UPDATE_SQL)
                .params(rowMapper.toUpdateParameters(session))
                .update());
        database.runAfterCommit(() -> notifyListeners(session.getId(), Optional.of(session)));
    }

    /** Reads the artifact that {@code session} references, or the newer one if a concurrent write replaced it. */
    public Optional<byte[]> readArtifact(Session session, ArtifactType type) {
        Session latestSession = session;
        for (int retryCount = 0; retryCount < MAX_READ_RETRIES; retryCount++) {
            try {
                return readReferencedArtifact(latestSession, type);
            } catch (ConcurrencyFailureException _) {
                latestSession = getById(session.getId());
            }
        }
        return readReferencedArtifact(latestSession, type);
    }

    /**
     * Registers a listener for this node's writes. It receives the session's id and its new state, which is empty after a
     * deletion. It must not block.
     */
    public void addChangeListener(BiConsumer<String, Optional<Session>> listener) {
        listeners.add(listener);
    }

    void insertSession(Session session, SessionUpdate initialUpdate) {
        initialUpdate.mutation().accept(session);
        replaceArtifacts(session, initialUpdate.artifacts());
        session.changedAtMillis = session.metadata.createdAtMillis();
        database.runInTransaction(jdbc -> jdbc.sql(SessionRowMapper.INSERT_SQL)
                .params(rowMapper.toInsertParameters(session))
                .update());
    }

    /** Returns true if the session existed, met {@code condition} and was deleted. */
    boolean deleteSessionIf(String id, Predicate<Session> condition) {
        return database.callInTransaction(jdbc -> {
            Optional<Session> match = findByIdForUpdate(id).filter(condition);
            match.ifPresent(session -> {
                jdbc.sql("delete from sessions where id = ?").param(id).update();
                session.artifactBlobIds.values().forEach(blobStore::deleteBlob);
                String attachmentsBlobId = session.metadata.attachmentsBlobId();
                if (attachmentsBlobId != null && !deleteAttachmentsIfUnreferenced(attachmentsBlobId)) {
                    // Another node may be deleting the only other reference, and cannot read this uncommitted deletion.
                    database.runAfterCommit(() -> deleteAttachmentsIfUnreferenced(attachmentsBlobId));
                }
                database.runAfterCommit(() -> notifyListeners(id, Optional.empty()));
            });
            return match.isPresent();
        });
    }

    /** Returns up to {@code limit} sessions with {@code status} that belong to no experiment. */
    List<Session> findStandaloneChangedBefore(SessionStatus status, long beforeMillis, int limit) {
        return selectSessions(
                "where status = ? and changed_at < ? and experiment_id is null limit " + limit,
                status.name(),
                beforeMillis);
    }

    /** Returns the newest {@code limit} sessions that are running, or queued after saving a policy. */
    List<Session> findInProgress(int limit) {
        return selectSessions(
                "where status = 'RUNNING' or status = 'QUEUED' and policy_version > 0 order by id desc limit " + limit);
    }

    List<Session> findAllById(List<String> ids) {
        return selectSessions("where id in (null" + ", ?".repeat(ids.size()) + ")", ids.toArray());
    }

    long countByStatus(SessionStatus status) {
        return database.getReadClient()
                .sql("select count(*) from sessions where status = ?")
                .param(status.name())
                .query((row, _) -> row.getLong(1))
                .single();
    }

    static ApiException createNotFoundException(String id) {
        return ApiException.notFound("session", id);
    }

    private List<Session> selectSessions(String clauses, Object... parameters) {
        return database.getReadClient()
                .sql("select * from sessions " + clauses)
                .params(parameters)
                .query(rowMapper)
                .list();
    }

    private Optional<byte[]> readReferencedArtifact(Session session, ArtifactType type) {
        return Optional.ofNullable(session.artifactBlobIds.get(type)).map(blobStore::readBlob);
    }

    private boolean deleteAttachmentsIfUnreferenced(String blobId) {
        boolean unreferenced =
                selectSessions("where attachments_blob = ? limit 1", blobId).isEmpty();
        if (unreferenced) {
            blobStore.deleteBlob(blobId);
        }
        return unreferenced;
    }

    private void replaceArtifacts(Session session, Map<ArtifactType, byte[]> artifacts) {
        artifacts.forEach((type, bytes) -> replaceArtifact(session, type, blobStore.createPendingBlob(bytes)));
    }

    private void replaceArtifact(Session session, ArtifactType type, PendingBlob pendingBlob) {
        deleteBlobIfPresent(session.artifactBlobIds.put(type, pendingBlob.commit()));
    }

    private void deleteBlobIfPresent(@Nullable String blobId) {
        if (blobId != null) {
            blobStore.deleteBlob(blobId);
        }
    }

    private void notifyListeners(String id, Optional<Session> session) {
        listeners.forEach(listener -> listener.accept(id, session));
    }
}
