package dev.goldfish.core.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIf;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Compares public model files, stored outside the repository, with the sizes and values from an independent reader. */
@Tag("system")
@EnabledIf("areFilesPresent")
class SharedModelsTest {
    private static final Path MODEL_DIRECTORY = Path.of("../shared/models");

    static boolean areFilesPresent() {
        return Files.exists(MODEL_DIRECTORY.resolve("expected.json"));
    }

    private interface ModelFileAssertion {
        void assertFile(byte[] file, JsonNode expected) throws IOException;
    }

    private static Stream<DynamicTest> createTestPerFile(ModelFileAssertion assertion, String... sections) {
        JsonNode expectations = JsonMapper.shared().readTree(MODEL_DIRECTORY.resolve("expected.json"));
        return Stream.of(sections)
                .flatMap(section -> expectations.get(section).propertyStream())
                .map(file -> dynamicTest(
                        file.getKey(),
                        () -> assertion.assertFile(
                                Files.readAllBytes(MODEL_DIRECTORY.resolve(file.getKey())), file.getValue())));
    }

    @TestFactory
    Stream<DynamicTest> validFileMatchesReferenceAndRoundTrips() {
        return createTestPerFile(SharedModelsTest::assertMatchesReference, "read", "pomdpx");
    }

    private static void assertMatchesReference(byte[] file, JsonNode expected) throws IOException {
        Model model = ModelFileFixtures.parseModel(file).model();
        assertThat(model.getStates()).hasSize(expected.get("states").asInt());
        assertThat(model.getSpaces().getActions())
                .hasSize(expected.get("actions").asInt());
        assertThat(model.getSpaces().getObservations())
                .hasSize(expected.get("observations").asInt());

        Policy uniform = Policy.createUniform(new Memoryless(model.getSpaces()));
        JsonNode actualValues =
                JsonMapper.shared().valueToTree(PolicyEvaluator.evaluatePolicy(model, uniform, model.getDiscount(), 1));
        expected.get("uniform")
                .forEachEntry((fieldName, expectedValue) -> assertThat(
                                actualValues.get(fieldName).asDouble())
                        .as(fieldName)
                        .isCloseTo(
                                expectedValue.asDouble(),
                                within(1e-6 * Math.max(1, Math.abs(expectedValue.asDouble())))));

        // The export of a larger model exceeds 1 GB.
        if (model.getTransitions().getEntryCount() < 1_000_000) {
            ExportFormatTest.assertRoundTrip(model, ExportFormat.JSON);
            if (model.getStartObservations().getValues().isEmpty()) {
                ExportFormatTest.assertRoundTrip(model, ExportFormat.POMDP);
            }
        }
    }

    @TestFactory
    Stream<DynamicTest> invalidFileIsRejectedWithExpectedMessage() {
        return createTestPerFile(
                (file, expectedSubstrings) -> ModelFileFixtures.assertRejected(
                                InvalidInputException.Kind.CONTENT, () -> ModelFileFixtures.parseModel(file))
                        .contains(expectedSubstrings
                                .valueStream()
                                .map(JsonNode::asString)
                                .toList()),
                "refuse",
                "refusePomdpx");
    }
}
