package dev.goldfish.ops;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The project's Dockerfile, with continuation lines joined so that each instruction is one line. */
record Dockerfile(List<String> instructions) {
    static Dockerfile load() throws IOException {
        return new Dockerfile(Files.readString(Path.of("Dockerfile"))
                .replace("\\\n", "")
                .lines()
                .toList());
    }

    /** Returns the text after {@code prefix} in each instruction that starts with it. */
    Stream<String> findArguments(String prefix) {
        return instructions.stream()
                .filter(line -> line.startsWith(prefix + " "))
                .map(line -> line.substring(prefix.length() + 1));
    }

    /** Returns the command of the first {@code instruction}, which must be in exec form (a JSON array). */
    List<String> getExecCommand(String instruction) {
        String arguments = findArguments(instruction).findFirst().orElseThrow();
        return List.of(JsonMapper.shared().readValue(arguments.substring(arguments.indexOf('[')), String[].class));
    }

    Map<String, String> getEnvironment() {
        return findArguments("ENV")
                .flatMap(line -> Stream.of(line.split(" ")))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
