package dev.goldfish.core.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Runs the fuzz target on seeded random mutations, which is fast enough for every build. */
class MutatedFilesTest {
    private static final List<String> EDGE_CASE_TOKENS = List.of(
            "",
            "*",
            "-",
            ":",
            "#",
            "0",
            "1",
            "-1",
            "1e100",
            "1e-400",
            "99999999999",
            "null",
            "uniform",
            "identity",
            "reset",
            "start",
            "[",
            "]",
            "{",
            "}",
            "<",
            ">",
            "&",
            "\"",
            "\r",
            "\0",
            "\u00FF",
            "%s");

    @Property(seed = "7", tries = 5_000)
    void mutatedFileIsParsedOrRejected(@ForAll long seed, @ForAll int salt) throws IOException {
        Random random = new Random(seed ^ (long) salt << 20);
        String file = ModelFileFixtures.ALL.get(random.nextInt(ModelFileFixtures.ALL.size()));
        List<String> tokens = new ArrayList<>(List.of(file.split("(?<![\\w.])|(?![\\w.])")));
        for (int remainingMutations = 1 + random.nextInt(3);
                remainingMutations > 0 && !tokens.isEmpty();
                remainingMutations--) {
            mutateTokens(tokens, random);
        }
        ModelFuzzer.fuzzerTestOneInput(String.join("", tokens).getBytes(ISO_8859_1));
    }

    private static void mutateTokens(List<String> tokens, Random random) {
        int index = random.nextInt(tokens.size());
        List<String> span = tokens.subList(index, Math.min(tokens.size(), index + 1 + random.nextInt(20)));
        switch (random.nextInt(4)) {
            case 0 -> tokens.set(index, EDGE_CASE_TOKENS.get(random.nextInt(EDGE_CASE_TOKENS.size())));
            case 1 -> tokens.set(index, tokens.get(random.nextInt(tokens.size())));
            case 2 -> tokens.addAll(random.nextInt(tokens.size()), List.copyOf(span));
            default -> span.clear();
        }
    }
}
