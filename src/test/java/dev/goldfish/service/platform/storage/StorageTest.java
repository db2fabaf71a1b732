package dev.goldfish.service.platform.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.service.TestService;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.ConcurrencyFailureException;

class StorageTest {
    private final Database database = TestService.getSharedInstance().getBean(Database.class);
    private final BlobStore blobStore = TestService.getSharedInstance().getBean(BlobStore.class);
    private final IdempotencyKeyRepository idempotencyKeys =
            TestService.getSharedInstance().getBean(IdempotencyKeyRepository.class);

    @ParameterizedTest
    @ValueSource(
            ints = {
                0,
                1,
                BlobStore.CHUNK_SIZE_IN_BYTES - 1,
                BlobStore.CHUNK_SIZE_IN_BYTES,
                2 * BlobStore.CHUNK_SIZE_IN_BYTES + 7
            })
    void committedBlobIsReadableUntilDeleted(int size) {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        String id;
        try (BlobStore.PendingBlob pendingBlob = blobStore.createPendingBlob(content)) {
            id = database.callInTransaction(_ -> pendingBlob.commit());
        }
        blobStore.deletePendingBlobsBefore(Instant.now().plusSeconds(1));
        assertThat(blobStore.readBlob(id)).isEqualTo(content);

        blobStore.deleteBlob(id);
        assertThatThrownBy(() -> blobStore.readBlob(id)).isInstanceOf(ConcurrencyFailureException.class);
    }

    @Test
    void closingPendingBlobAfterRollbackDeletesChunks() {
        long initialChunkCount = countFullChunks();
        try (BlobStore.PendingBlob pendingBlob =
                blobStore.createPendingBlob(new byte[2 * BlobStore.CHUNK_SIZE_IN_BYTES])) {
            assertThat(countFullChunks()).isEqualTo(initialChunkCount + 2);
            assertThatThrownBy(() -> database.runInTransaction(_ -> {
                        pendingBlob.commit();
                        throw InvalidInputException.ofSetting("Forced rollback.");
                    }))
                    .isInstanceOf(InvalidInputException.class);
        }
        assertThat(countFullChunks()).isEqualTo(initialChunkCount);
    }

    @Test
    void expiredPendingBlobIsDeletedAndCannotBeCommitted() {
        long initialChunkCount = countFullChunks();
        BlobStore.PendingBlob pendingBlob = blobStore.createPendingBlob(new byte[BlobStore.CHUNK_SIZE_IN_BYTES]);
        blobStore.deleteExpiredPendingBlobs();
        assertThat(countFullChunks()).isEqualTo(initialChunkCount + 1);

        blobStore.deletePendingBlobsBefore(Instant.now().plusSeconds(1));
        assertThat(countFullChunks()).isEqualTo(initialChunkCount);
        assertThatThrownBy(() -> database.callInTransaction(_ -> pendingBlob.commit()))
                .isInstanceOf(ConcurrencyFailureException.class);
    }

    @Test
    void concurrentRequestsWithSameKeyCreateOneResource() {
        AtomicInteger insertCount = new AtomicInteger();
        List<CompletableFuture<String>> resourceIds = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> createKey("concurrent", "request")
                                .createResourceIfAbsent(_ -> insertCount.incrementAndGet()),
                        task -> new Thread(task).start()))
                .limit(8)
                .toList();

        assertThat(resourceIds.stream().map(CompletableFuture::join).distinct()).hasSize(1);
        assertThat(insertCount).hasValue(1);
        assertThat(createKey("concurrent", "request").findResourceId())
                .contains(resourceIds.getFirst().join());
    }

    @Test
    void rejectsKeyReuseForDifferentRequest() {
        createKey("reused", "first").createResourceIfAbsent(_ -> {});
        assertThatThrownBy(() -> createKey("reused", "second").createResourceIfAbsent(_ -> {}))
                .hasMessageContaining("different");
    }

    @Test
    void rejectedRequestDoesNotStoreKey() {
        assertThatThrownBy(() -> createKey("rejected", "invalid").createResourceIfAbsent(_ -> {
                    throw InvalidInputException.ofSetting("Forced rollback.");
                }))
                .isInstanceOf(InvalidInputException.class);
        assertThat(createKey("rejected", "valid").findResourceId()).isEmpty();
    }

    @Test
    void callbacksRunOnlyAfterOutermostCommit() {
        AtomicInteger callbackCount = new AtomicInteger();
        database.runInTransaction(_ -> {
            database.runInTransaction(_ -> database.runAfterCommit(callbackCount::incrementAndGet));
            assertThat(callbackCount).hasValue(0);
        });
        assertThatThrownBy(() -> database.runInTransaction(_ -> {
                    database.runAfterCommit(callbackCount::incrementAndGet);
                    throw InvalidInputException.ofSetting("Forced rollback.");
                }))
                .isInstanceOf(InvalidInputException.class);
        assertThat(callbackCount).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"fullfsync, 1", "synchronous, 2", "journal_mode, wal", "journal_size_limit, 16777216"})
    void sqliteWriterHasDurabilityPragmas(String pragma, String expectedValue) {
        assumeFalse(TestService.USES_POSTGRES);

        String value = database.callInTransaction(
                jdbc -> jdbc.sql("pragma " + pragma).query(String.class).single());

        assertThat(value).isEqualTo(expectedValue);
    }

    @Test
    void generatedIdsAreUniqueAndAscending() {
        assertThat(Stream.generate(IdGenerator::generateId).limit(5000).toList())
                .isSorted()
                .doesNotHaveDuplicates();
    }

    private IdempotencyKeyRepository.IdempotencyKey createKey(String name, String request) {
        return idempotencyKeys.createKey("test", name, () -> request.getBytes(UTF_8));
    }

    private long countFullChunks() {
        return database.getReadClient()
                .sql("select count(*) from chunks where length(content) = ?")
                .param(BlobStore.CHUNK_SIZE_IN_BYTES)
                .query(Long.class)
                .single();
    }
}
