package dev.goldfish.service.experiments;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.error.InvalidInputException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** The seeds of every cell: {@code explicitSeeds} if not null, otherwise {@code count} consecutive seeds. */
@JsonDeserialize(using = SeedSpec.SeedSpecDeserializer.class)
record SeedSpec(long count, @Nullable List<Long> explicitSeeds) {
    static final SeedSpec DEFAULT = new SeedSpec(5, null);

    SeedSpec {
        if (count < 1) {
            throw InvalidInputException.ofSetting("seeds must be a count of at least 1 or a non-empty list.");
        }
        if (explicitSeeds != null && Set.copyOf(explicitSeeds).size() < explicitSeeds.size()) {
            throw InvalidInputException.ofSetting("seeds contains a duplicate, which would count the same run twice.");
        }
    }

    boolean isList() {
        return explicitSeeds != null;
    }

    /** Consecutive seeds start at {@code sessionSeed}, or at 1 if that is null. */
    List<Long> resolveSeeds(@Nullable Long sessionSeed) {
        long firstSeed = Objects.requireNonNullElse(sessionSeed, 1L);
        return explicitSeeds != null
                ? explicitSeeds
                : LongStream.range(0, count).mapToObj(i -> firstSeed + i).toList();
    }

    @JsonValue
    Object toJson() {
        return explicitSeeds != null ? explicitSeeds : count;
    }

    static final class SeedSpecDeserializer extends ValueDeserializer<SeedSpec> {
        @Override
        public SeedSpec deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.isExpectedStartArrayToken()) {
                return new SeedSpec(context.readValue(parser, Long.class), null);
            }
            List<Long> seeds =
                    context.readValue(parser, context.getTypeFactory().constructCollectionType(List.class, Long.class));
            return new SeedSpec(seeds.size(), seeds);
        }
    }
}
