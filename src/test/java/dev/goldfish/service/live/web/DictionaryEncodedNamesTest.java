package dev.goldfish.service.live.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.pomdp.NameIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class DictionaryEncodedNamesTest {
    @Test
    void resolvesIndicesDespiteHashCollisions() {
        // "Aa" and "BB" have the same hash, and there are more names than cache slots.
        List<String> names = new ArrayList<>(List.of("Aa", "BB", "", "\"é\n😀", "long".repeat(5000)));
        IntStream.range(0, 3000).forEach(i -> names.add("server-" + i));
        Random random = new Random(1);
        int[] expectedIndices = IntStream.generate(() -> random.nextInt(random.nextInt(20) == 0 ? 5 : names.size()))
                .limit(20_000)
                .toArray();
        JsonMapper jsonMapper = JsonMapper.shared();

        DictionaryEncodedNames encodedNames = jsonMapper.readValue(
                jsonMapper.writeValueAsBytes(
                        IntStream.of(expectedIndices).mapToObj(names::get).toList()),
                DictionaryEncodedNames.class);

        assertThat(encodedNames.resolveIndices(NameIndex.of(names))).isEqualTo(expectedIndices);
    }
}
