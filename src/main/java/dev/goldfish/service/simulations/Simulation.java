package dev.goldfish.service.simulations;

import dev.goldfish.core.formats.policy.CsvWriter;
import dev.goldfish.core.model.PolicyRollout;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.RolloutBuffer;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One trajectory of a policy. The simulator is reset after each terminal step. */
record Simulation(long seed, ObjectiveSense values, double meanReward, List<SimulatedStep> steps) {
    private static final List<String> CSV_COLUMNS =
            List.of("step", "state", "observation", "node", "action", "reward", "episodeEnd");

    @Schema(name = "SimulatedStep")
    record SimulatedStep(
            int step,

            @Schema(description = "The hidden state in which the action was taken.")
            String state,

            @Schema(description = "The policy's input at this step: an observation or (start).")
            String observation,

            @Schema(description = "The node of a finite-state controller before the action.") @Nullable
            Integer node,

            String action,

            @Schema(description = "The immediate reward, or the cost if values is cost.")
            double reward,

            boolean episodeEnd) {}

    static Simulation run(Problem problem, Policy policy, int stepCount, long seed) {
        var rollout = new PolicyRollout(
                problem, policy, OptimalityCriterion.AVERAGE, 1, Seeds.deriveSeed(seed, 0), Seeds.deriveSeed(seed, 1));
        PolicyMemory memory = policy.getMemory();
        List<SimulatedStep> steps = new ArrayList<>(stepCount);
        while (steps.size() < stepCount) {
            String state = rollout.getStateName(0);
            rollout.sampleSteps(1, batch -> {
                int agentState = batch.entryIndices[0] / memory.getJointActionCount();
                int action = memory.getAction(batch.entryIndices[0] % memory.getJointActionCount());
                steps.add(new SimulatedStep(
                        steps.size(),
                        state,
                        problem.getSpaces().getInputName(memory.getInput(agentState)),
                        memory instanceof FiniteStateController ? memory.getMemoryState(agentState) : null,
                        problem.getSpaces().getActions().get(action),
                        problem.getObjectiveSense().applySign(batch.rewards[0]),
                        batch.stepTypes[0] == RolloutBuffer.TERMINATED));
            });
        }
        return new Simulation(
                seed,
                problem.getObjectiveSense(),
                steps.stream().mapToDouble(SimulatedStep::reward).sum() / stepCount,
                steps);
    }

    void writeCsv(OutputStream output) throws IOException {
        try (CsvWriter writer = new CsvWriter(output, CSV_COLUMNS)) {
            for (SimulatedStep row : steps) {
                writer.writeRow(
                        row.step, row.state, row.observation, row.node, row.action, row.reward, row.episodeEnd ? 1 : 0);
            }
        }
    }
}
