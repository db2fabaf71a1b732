package dev.goldfish.service.platform.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Readiness check that performs a write, because reads still succeed on a full disk or a read-only server. */
@Component("storage")
class StorageHealthIndicator implements HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(StorageHealthIndicator.class);
    private static final int PROBE_SIZE_IN_BYTES = 64 << 10;

    private final Database database;
    private final BlobStore blobStore;

    /** Limits the write rate, because the health endpoint is unauthenticated. */
    private final Cache<StorageHealthIndicator, Health> healthCache =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

    StorageHealthIndicator(Database database, BlobStore blobStore) {
        this.database = database;
        this.blobStore = blobStore;
    }

    @Override
    public Health health() {
        return healthCache.get(this, StorageHealthIndicator::probeWrite);
    }

    private Health probeWrite() {
        try (BlobStore.PendingBlob blob = blobStore.createPendingBlob(new byte[PROBE_SIZE_IN_BYTES])) {
            database.runInTransaction(_ -> blobStore.deleteBlob(blob.commit()));
            return Health.up().build();
        } catch (DataAccessException | TransactionException e) {
            LOG.warn("Storage write probe failed: {}", e.getMostSpecificCause().toString());
            return Health.down().build();
        }
    }
}
