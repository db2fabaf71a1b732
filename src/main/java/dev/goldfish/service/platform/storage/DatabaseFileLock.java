package dev.goldfish.service.platform.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/** An exclusive lock on a SQLite database. The operating system releases it when the process exits or is killed. */
final class DatabaseFileLock implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseFileLock.class);

    private final FileChannel lockFile;

    DatabaseFileLock(Path databaseFile) throws IOException {
        Path directory = databaseFile.toAbsolutePath().resolve("..").normalize();
        try {
            Files.createDirectories(directory);
            lockFile = FileChannel.open(Path.of(databaseFile + ".lock"), CREATE, WRITE);
        } catch (IOException e) {
            throw new FailureAnalyzedException(
                    "Goldfish cannot write to the data directory %s (%s).".formatted(directory, e),
                    "Set GOLDFISH_DATA to a directory that is writable by this user.",
                    e);
        }
        if (lockFile.tryLock() == null) {
            lockFile.close();
            throw new FailureAnalyzedException(
                    "Another Goldfish process is using the data directory %s.".formatted(directory),
                    "Stop it, or set GOLDFISH_DATA to another directory. To run multiple nodes on the same data, use"
                            + " PostgreSQL: set SPRING_DATASOURCE_URL.");
        }
        LOG.info("Data directory: {}", directory);
    }

    @Override
    public void close() throws IOException {
        lockFile.close();
    }
}
