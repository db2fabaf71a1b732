package dev.goldfish;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Bytes that a release wrote. {@code -Dgolden.create=true} creates missing files and never overwrites one. */
public final class GoldenFiles {
    private static final Path DIRECTORY = Path.of("src", "test", "resources", "golden");

    private GoldenFiles() {}

    public static byte[] readOrCreate(String name, Supplier<byte[]> content) {
        Path file = DIRECTORY.resolve(name);
        try {
            if (Boolean.getBoolean("golden.create") && Files.notExists(file)) {
                Files.createDirectories(file.getParent());
                Files.write(file, content.get());
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
