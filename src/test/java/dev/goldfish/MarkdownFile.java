package dev.goldfish;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads code blocks from the documentation, so that tests run the documented text. */
public final class MarkdownFile {
    private static final Pattern CODE_BLOCK_PATTERN = Pattern.compile("(?s)```\\w*\n(.*?)```");

    private MarkdownFile() {}

    /** Returns the only code block of {@code file} that contains {@code substring}. */
    public static String readCodeBlock(String file, String substring) {
        try {
            List<String> blocks = CODE_BLOCK_PATTERN
                    .matcher(Files.readString(Path.of(file)))
                    .results()
                    .map(match -> match.group(1))
                    .filter(block -> block.contains(substring))
                    .toList();
            assertThat(blocks)
                    .as("code blocks of %s that contain %s", file, substring)
                    .hasSize(1);
            return blocks.getFirst();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
