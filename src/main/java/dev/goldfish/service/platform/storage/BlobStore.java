package dev.goldfish.service.platform.storage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Enumeration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.function.FailableConsumer;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Stores immutable byte sequences of any size in chunks. Each full chunk has a separate transaction, so a large blob
 * does not block other writers. The final chunk is inserted in the same transaction as the row that references the
 * blob. It is always shorter than {@link #CHUNK_SIZE_IN_BYTES}, possibly empty, which marks the end. The {@code drafts}
 * table lists the pending blobs that have stored chunks.
 */
@Component
public class BlobStore {
    static final int CHUNK_SIZE_IN_BYTES = 1 << 20;

    /** Divides the chunk size. No heap budget covers a stream's slice, so every request thread must be able to have one. */
    private static final int SLICE_SIZE_IN_BYTES = 1 << 17;

    private static final Duration PENDING_BLOB_EXPIRY = Duration.ofHours(1);

    private final Database database;

    BlobStore(Database database) {
        this.database = database;
    }

    /** Stores the full chunks that {@code writer} outputs. Call it outside a transaction, in a try-with-resources statement. */
    public PendingBlob writePendingBlob(FailableConsumer<OutputStream, IOException> writer) {
        PendingBlob blob = new PendingBlob();
        try {
            Failable.accept(writer, blob.new ChunkOutputStream());
            return blob;
        } catch (RuntimeException e) {
            blob.close();
            throw e;
        }
    }

    public PendingBlob createPendingBlob(InputStream content) {
        return writePendingBlob(content::transferTo);
    }

    public PendingBlob createPendingBlob(byte[] content) {
        return writePendingBlob(output -> output.write(content));
    }

    /** The stream throws {@link ConcurrencyFailureException} if the blob is deleted. */
    public InputStream openBlob(String id) {
        return openBlob(id, () -> createBlobDeletedException(id));
    }

    /** The stream loads one slice at a time, and throws {@code deletionException} if the blob is deleted. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream requires an Enumeration.
    public InputStream openBlob(String id, Supplier<RuntimeException> deletionException) {
        return new SequenceInputStream(new Enumeration<InputStream>() {
            private long offset;
            private boolean hasMoreSlices = true;

            @Override
            public boolean hasMoreElements() {
                return hasMoreSlices;
            }

            @Override
            public InputStream nextElement() {
                byte[] slice = findSlice(id, offset, SLICE_SIZE_IN_BYTES).orElseThrow(deletionException);
                offset += slice.length;
                hasMoreSlices = slice.length == SLICE_SIZE_IN_BYTES;
                return new ByteArrayInputStream(slice);
            }
        });
    }

    /** Allocates the result once, so the peak heap usage is the blob's size plus one chunk. */
    public byte[] readBlob(String id) {
        byte[] firstChunk = readChunk(id, 0);
        if (firstChunk.length < CHUNK_SIZE_IN_BYTES) {
            return firstChunk;
        }
        int sizeInBytes = database.getReadClient()
                .sql("select sum(length(content)) from chunks where blob_id = ?")
                .param(id)
                .query((row, _) -> row.getInt(1))
                .single();
        if (sizeInBytes == 0) {
            throw createBlobDeletedException(id);
        }
        ByteBuffer content = ByteBuffer.allocate(sizeInBytes).put(firstChunk);
        while (content.hasRemaining()) {
            content.put(readChunk(id, content.position()));
        }
        return content.array();
    }

    /** Call it in the transaction that deletes or updates the row that references the blob. */
    public void deleteBlob(String id) {
        database.runInTransaction(jdbc ->
                jdbc.sql("delete from chunks where blob_id = ?").param(id).update());
    }

    @Scheduled(initialDelay = 1, fixedDelay = 10, timeUnit = TimeUnit.MINUTES)
    void deleteExpiredPendingBlobs() {
        deletePendingBlobsBefore(Instant.now().minus(PENDING_BLOB_EXPIRY));
    }

    /** Deletes the pending blobs last written before {@code cutoff}, such as those orphaned by a crash. */
    void deletePendingBlobsBefore(Instant cutoff) {
        database.getReadClient()
                .sql("select blob_id from drafts where written_at < ?")
                .param(cutoff.toEpochMilli())
                .query((row, _) -> row.getString(1))
                .list()
                .forEach(this::deleteBlobIfPending);
    }

    private byte[] readChunk(String id, long offset) {
        return findSlice(id, offset, CHUNK_SIZE_IN_BYTES).orElseThrow(() -> createBlobDeletedException(id));
    }

    /** Returns up to {@code length} bytes of the chunk that contains {@code offset}, or empty if it was deleted. */
    private Optional<byte[]> findSlice(String id, long offset, int length) {
        return database.getReadClient()
                .sql("select substr(content, ?, ?) from chunks where blob_id = ? and number = ?")
                .params((int) (offset % CHUNK_SIZE_IN_BYTES) + 1, length, id, (int) (offset / CHUNK_SIZE_IN_BYTES))
                .query((row, _) -> Objects.requireNonNullElse(row.getBytes(1), new byte[0]))
                .optional();
    }

    private void deleteBlobIfPending(String id) {
        database.runInTransaction(_ -> {
            if (deletePendingMarker(id)) {
                deleteBlob(id);
            }
        });
    }

    /** Returns whether the blob was pending. */
    private boolean deletePendingMarker(String id) {
        return database.callInTransaction(jdbc ->
                jdbc.sql("delete from drafts where blob_id = ?").param(id).update() == 1);
    }

    private static ConcurrencyFailureException createBlobDeletedException(String id) {
        return new ConcurrencyFailureException("Blob %s was deleted while in use.".formatted(id));
    }

    /**
     * A blob that no row references yet. Closing deletes it, unless the transaction of {@link #commit} has committed.
     */
    public final class PendingBlob implements AutoCloseable {
        private final String id = IdGenerator.generateId();
        private int fullChunkCount;
        private final ByteArrayOutputStream lastChunk = new ByteArrayOutputStream();

        private PendingBlob() {}

        /** Returns an upper bound of the heap that buffers the final chunk. */
        public int estimateHeapBytes() {
            return 2 * (fullChunkCount > 0 ? CHUNK_SIZE_IN_BYTES : lastChunk.size());
        }

        /** Inserts the final chunk and returns the blob id. Call it in the transaction that stores that id. */
        public String commit() {
            if (fullChunkCount > 0 && !deletePendingMarker(id)) {
                throw createBlobDeletedException(id);
            }
            insertChunk(lastChunk.toByteArray());
            return id;
        }

        @Override
        public void close() {
            if (fullChunkCount > 0) {
                deleteBlobIfPending(id);
            }
        }

        private void flushFullChunk() {
            database.runInTransaction(jdbc -> {
                String markerStatement = fullChunkCount == 0
                        ? "insert into drafts (written_at, blob_id) values (?, ?)"
                        : "update drafts set written_at = ? where blob_id = ?";
                if (jdbc.sql(markerStatement)
                                .params(System.currentTimeMillis(), id)
                                .update()
                        == 0) {
                    throw createBlobDeletedException(id);
                }
                insertChunk(lastChunk.toByteArray());
            });
            fullChunkCount++;
            lastChunk.reset();
        }

        private final class ChunkOutputStream extends OutputStream {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                for (int writtenCount = 0; writtenCount < length; ) {
                    int byteCount = Math.min(length - writtenCount, CHUNK_SIZE_IN_BYTES - lastChunk.size());
                    lastChunk.write(bytes, offset + writtenCount, byteCount);
                    writtenCount += byteCount;
                    if (lastChunk.size() == CHUNK_SIZE_IN_BYTES) {
                        flushFullChunk();
                    }
                }
            }
        }

        private void insertChunk(byte[] chunk) {
            database.runInTransaction(jdbc -> jdbc.sql("insert into chunks (blob_id, number, content) values (?, ?, ?)")
                    .params(id, fullChunkCount, chunk)
                    .update());
        }
    }
}
