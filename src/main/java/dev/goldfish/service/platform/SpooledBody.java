package dev.goldfish.service.platform;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.service.platform.LimitProperties.BodyLimit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.InputStreamSource;
import org.springframework.util.StreamUtils;

/**
 * A fully received request body. A large body is spooled to a temporary file, so a slow or unbounded upload does not
 * occupy the heap. It can be read repeatedly, but not concurrently.
 */
public final class SpooledBody implements InputStreamSource, AutoCloseable {
    /** No heap budget covers this buffer, so it must be small enough for every request thread to have one. */
    private static final int BUFFER_SIZE_IN_BYTES =
            Math.clamp(Runtime.getRuntime().maxMemory() / 4096, 128 << 10, 1 << 20);

    private final byte[] inMemoryContent;
    private final @Nullable FileChannel spoolFile;
    private final long sizeInBytes;

    private SpooledBody(byte[] inMemoryContent, @Nullable FileChannel spoolFile, long sizeInBytes) {
        this.inMemoryContent = inMemoryContent;
        this.spoolFile = spoolFile;
        this.sizeInBytes = sizeInBytes;
    }

    /** Reads the body from {@code input}. {@code contentLength} is negative if the client declared none. */
    public static SpooledBody readFrom(InputStream input, long contentLength, BodyLimit limit) throws IOException {
        limit.checkSize(contentLength);
        int firstChunkSize =
                contentLength < 0 ? BUFFER_SIZE_IN_BYTES : (int) Math.min(contentLength, BUFFER_SIZE_IN_BYTES);
        byte[] firstChunk = readChunk(input, firstChunkSize);
        limit.checkSize(firstChunk.length);
        return firstChunk.length < BUFFER_SIZE_IN_BYTES
                ? new SpooledBody(firstChunk, null, firstChunk.length)
                : spoolToFile(firstChunk, input, limit);
    }

    private static SpooledBody spoolToFile(byte[] firstChunk, InputStream input, BodyLimit limit) throws IOException {
        FileChannel file = FileChannel.open(
                Files.createTempFile("goldfish-body", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        try {
            for (byte[] chunk = firstChunk; chunk.length > 0; chunk = readChunk(input, BUFFER_SIZE_IN_BYTES)) {
                limit.checkSize(file.position() + chunk.length);
                Channels.newOutputStream(file).write(chunk);
            }
            return new SpooledBody(new byte[0], file, file.size());
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Reports a read failure as a client error, to distinguish it from an {@link IOException} of the disk. */
    private static byte[] readChunk(InputStream input, int maxBytes) {
        try {
            return input.readNBytes(maxBytes);
        } catch (IOException _) {
            throw InvalidInputException.ofSetting("The request body is truncated; send it again.");
        }
    }

    public long getSizeInBytes() {
        return sizeInBytes;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return spoolFile == null
                ? new ByteArrayInputStream(inMemoryContent)
                : StreamUtils.nonClosing(Channels.newInputStream(spoolFile.position(0)));
    }

    @Override
    public void close() {
        try {
            if (spoolFile != null) {
                spoolFile.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
