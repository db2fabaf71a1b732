package dev.goldfish.core.problems;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.RolloutCollector;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.rng.UniformRandomProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class MultiServerQueueTest {
    private static final int STEP_COUNT = 500_000;
    private static final int ENVIRONMENT_COUNT = 4;

    /** {@link JobListServers} shares only {@link QueueConfig} with the submodels, so it is an independent check. */
    @Property(seed = "54", tries = 12)
    void bothSimulatorsMatchExactAverageReward(@ForAll long seed) {
        UniformRandomProvider random = Seeds.createGenerator(seed);
        Map<String, Object> parameters = createRandomParameters(random);
        Problem queue = createQueue(parameters);
        QueueConfig config = QueueConfig.of(parameters, Limits.DEFAULT);
        Simulator jobListSimulator = new QueueSimulator(
                config, queue.getSpaces(), new JobListServers(config, ENVIRONMENT_COUNT, 1), ENVIRONMENT_COUNT, 2);
        Policy policy = Policy.createRandom(new FiniteStateController(queue.getSpaces(), 2), 1, random);

        PolicyValue expected = PolicyEvaluator.evaluatePolicy(queue, policy, 1, 1);

        assertThat(expected.method()).isEqualTo(PolicyValue.EvaluationMethod.EXACT);
        for (Simulator simulator : List.of(queue.createSimulator(ENVIRONMENT_COUNT, seed), jobListSimulator)) {
            RolloutCollector collector = new RolloutCollector(
                    simulator, new BehaviorPolicy(policy), ENVIRONMENT_COUNT, OptimalityCriterion.AVERAGE, seed + 1);
            assertThat(Arrays.stream(collector.collectSteps(STEP_COUNT, 1e12).rewards)
                                    .sum()
                            / STEP_COUNT)
                    .isCloseTo(expected.averageReward(), within(0.004));
        }
    }

    private static Map<String, Object> createRandomParameters(UniformRandomProvider random) {
        double[] weights = random.doubles(random.nextInt(1, 4)).toArray();
        double sum = Arrays.stream(weights).sum();
        Supplier<List<Double>> serviceTimeSupplier = () -> random.doubles(weights.length, 0, 9)
                .mapToObj(time -> Math.max(1, time))
                .toList();
        return Map.of(
                "arrivalProbabilities",
                        Arrays.stream(weights).mapToObj(weight -> weight / sum).toList(),
                "serviceTimes",
                        Stream.generate(serviceTimeSupplier)
                                .limit(random.nextInt(1, 4))
                                .toList(),
                "capacity", random.nextInt(1, 6));
    }

    @Test
    void equalParametersReuseProblemAndSubmodels() {
        Problem queue = createQueue(Map.of("capacity", 2));

        assertThat(createQueue(Map.of("capacity", 2.0))).isSameAs(queue);
        assertThat(queue.getSubmodels()).hasSize(3).isSameAs(queue.getSubmodels());
        assertThat(queue.getPaperSettings()).isNull();
    }

    @Test
    void largeQueueHasNoSubmodelsAndRestoresCheckpoint() {
        Problem queue = createQueue(Map.of("serviceTimes", Collections.nCopies(28, List.of(1, 2, 3)), "capacity", 500));

        assertThat(queue.getSubmodels()).isEmpty();
        assertThat(queue.getSpaces().getActions()).endsWith("Z", "AA", "AB");
        BuiltInProblemTypeTest.assertResumesFromCheckpoint(queue);
    }

    @Test
    void simulatesUnitCapacityServerWithManyJobTypes() {
        int jobTypeCount = 40_000;
        Problem queue = createQueue(Map.of(
                "arrivalProbabilities", Collections.nCopies(jobTypeCount, 1.0 / jobTypeCount),
                "serviceTimes", List.of(Collections.nCopies(jobTypeCount, 2)),
                "capacity", 1));

        assertThat(queue.getSubmodels()).isEmpty();
        BuiltInProblemTypeTest.assertResumesFromCheckpoint(queue);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"capacity": 0}                       | problemParameters.capacity must be a number from 1
        {"capacity": null}                    | problemParameters.capacity must be a number from 1
        {"capacity": 2.5}                     | must be an integer
        {"capacity": 1e9}                     | 3,000,000,000 job slots (servers times capacity), and the limit is 100,000
        {"arrivalProbabilities": [0.5, 0.4]}  | must sum to 1, not 0.9
        {"arrivalProbabilities": [0.5, 0.5]}  | serviceTimes[0] has 3 values, but arrivalProbabilities has 2 job types
        {"serviceTimes": []}                  | serviceTimes must be a list with one list per server
        {"serviceTimes": [1, 2, 3]}           | serviceTimes[0] must be a list
        {"serviceTimes": [[1, 0.5, 3]]}       | serviceTimes[0][1] must be a number from 1
        """)
    void rejectsInvalidParameters(String json, String expectedMessage) {
        Map<String, Object> parameters =
                JsonMapper.shared().readerForMapOf(Object.class).readValue(json);

        assertThatThrownBy(() -> createQueue(parameters))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    private static Problem createQueue(Map<String, Object> parameters) {
        return BuiltInProblemType.MULTI_SERVER_QUEUE.createProblem(parameters, Limits.DEFAULT);
    }
}
