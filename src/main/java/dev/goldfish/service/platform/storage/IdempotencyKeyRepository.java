package dev.goldfish.service.platform.storage;

import dev.goldfish.core.error.InvalidInputException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.util.DigestUtils;

/** Makes a POST idempotent: requests with the same key and content create one resource, even on different nodes. */
@Component
public class IdempotencyKeyRepository {
    public static final String HEADER_NAME = "Idempotency-Key";

    private static final int MAX_KEY_LENGTH = 255;
    private static final Duration RETENTION = Duration.ofDays(7);

    private final Database database;

    IdempotencyKeyRepository(Database database) {
        this.database = database;
    }

    /**
     * Validates the idempotency key of a request, without storing it.
     *
     * @param resourceType the namespace of the key, such as "session"
     * @param headerValue null if the header is absent; such a key matches no other request
     * @param requestBytes supplies bytes that are equal for equal requests; not called if {@code headerValue} is null
     */
    public IdempotencyKey createKey(String resourceType, @Nullable String headerValue, Supplier<byte[]> requestBytes) {
        if (headerValue != null && (headerValue.isBlank() || headerValue.length() > MAX_KEY_LENGTH)) {
            throw InvalidInputException.ofSetting(
                    "%s must have 1 to %d characters; a UUID is recommended.".formatted(HEADER_NAME, MAX_KEY_LENGTH));
        }
        String fingerprint = headerValue == null ? "" : DigestUtils.md5DigestAsHex(requestBytes.get());
        return new IdempotencyKey(resourceType, headerValue, fingerprint);
    }

    @Scheduled(initialDelay = 1, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
    void deleteExpiredKeys() {
        database.runInTransaction(jdbc -> jdbc.sql("delete from idempotency_keys where created_at < ?")
                .param(System.currentTimeMillis() - RETENTION.toMillis())
                .update());
    }

    public final class IdempotencyKey {
        private final String resourceType;
        private final @Nullable String headerValue;
        private final String fingerprint;

        private IdempotencyKey(String resourceType, @Nullable String headerValue, String fingerprint) {
            this.resourceType = resourceType;
            this.headerValue = headerValue;
            this.fingerprint = fingerprint;
        }

        /** Returns the id of the resource already created with this key, so that a retry can skip its processing. */
        public Optional<String> findResourceId() {
            if (headerValue == null) {
                return Optional.empty();
            }
            return database.getReadClient()
                    .sql("select fingerprint, resource_id from idempotency_keys where kind = ? and name = ?")
                    .params(resourceType, headerValue)
                    .query((row, _) -> {
                        checkFingerprint(row.getString("fingerprint"));
                        return row.getString("resource_id");
                    })
                    .optional();
        }

        /**
         * Calls {@code insertResource} with a new id in a transaction, unless this key is already stored. Returns the
         * id of the new or existing resource.
         */
        public String createResourceIfAbsent(Consumer<String> insertResource) {
            String resourceId = IdGenerator.generateId();
            return database.callInTransaction(jdbc -> {
                if (headerValue != null && !tryInsertKey(jdbc, headerValue, resourceId)) {
                    return findResourceId().orElseThrow();
                }
                insertResource.accept(resourceId);
                return resourceId;
            });
        }

        private boolean tryInsertKey(JdbcClient jdbc, String keyName, String resourceId) {
            String statement = """
                    insert into idempotency_keys (kind, name, fingerprint, resource_id, created_at)
                    values (?, ?, ?, ?, ?) on conflict do nothing""";
            int insertedCount = jdbc.sql(statement)
                    .params(resourceType, keyName, fingerprint, resourceId, System.currentTimeMillis())
                    .update();
            return insertedCount == 1;
        }

        private void checkFingerprint(String storedFingerprint) {
            if (!storedFingerprint.equals(fingerprint)) {
                throw InvalidInputException.ofContent(
                        "This %s was used for a different %s; use a unique key for each request."
                                .formatted(HEADER_NAME, resourceType));
            }
        }
    }
}
