package dev.goldfish.benchmark.support;

import dev.goldfish.core.formats.ModelFormats;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A model file used as benchmark input. */
public record BenchmarkModelFile(Path path) {
    /** The build directory of the Maven profile {@code benchmark}. */
    public static final Path BUILD_DIRECTORY = Path.of("target", "benchmark");

    /** Returns an example model and a generated model, which is written to {@link #BUILD_DIRECTORY}. */
    public static List<BenchmarkModelFile> createDefaultFiles() throws IOException {
        Path generatedFile = BUILD_DIRECTORY.resolve("generated.pomdp");
        Files.write(generatedFile, GeneratedFileFormat.POMDP.serializeModel(RingModelSpec.SMALL.generateModel()));
        return List.of(
                new BenchmarkModelFile(Path.of("examples", "maintenance.pomdp")),
                new BenchmarkModelFile(generatedFile));
    }

    public String getFileName() {
        return path.getFileName().toString();
    }

    public byte[] readBytes() {
        try {
            return Files.readAllBytes(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Model readModel() {
        return parseModel(readBytes());
    }

    public static Model parseModel(byte[] content) {
        try {
            return ModelFormats.read(new ByteArrayInputStream(content), false, Limits.DEFAULT)
                    .model();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
