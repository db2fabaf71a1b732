package dev.goldfish.service.stored;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A database that a release wrote, and that release's responses about it. The files of a release never change. */
record ReleaseFixture(String release) {
    static final String DATABASE_FILE_NAME = "goldfish.db";
    private static final Path DIRECTORY = Path.of("src", "test", "resources", "stored");

    /**
     * @param lastStep the last request body of the live session at {@code livePath}
     * @param responsesByPath the responses to GET requests
     * @param lastCalls the last call of each other live stream; null in the 0.1.0 fixture
     */
    record Recording(
            @JsonProperty("paused") String pausedPath,
            @JsonProperty("live") String livePath,
            JsonNode lastStep,
            @JsonProperty("lastAnswer") JsonNode lastStepResponse,
            @JsonProperty("replies") Map<String, JsonNode> responsesByPath,
            List<RecordedCall> lastCalls) {}

    /** A POST request and its response. */
    record RecordedCall(String path, JsonNode request, JsonNode response) {}

    static List<ReleaseFixture> listFixtures() throws IOException {
        try (Stream<Path> directories = Files.list(DIRECTORY)) {
            return directories
                    .map(directory -> new ReleaseFixture(directory.getFileName().toString()))
                    .toList();
        }
    }

    Path getDatabaseFile() {
        return DIRECTORY.resolve(release, DATABASE_FILE_NAME);
    }

    Recording readRecording() {
        return JsonMapper.shared().readValue(getRecordingFile(), Recording.class);
    }

    void writeRecording(Recording recording) {
        JsonMapper.shared().writeValue(getRecordingFile(), recording);
    }

    private Path getRecordingFile() {
        return getDatabaseFile().resolveSibling("answers.json");
    }
}
