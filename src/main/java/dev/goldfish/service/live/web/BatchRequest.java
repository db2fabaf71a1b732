package dev.goldfish.service.live.web;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.AcceptsInteger;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.LiveConfig;
import dev.goldfish.service.live.streams.StreamNames;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

/** Steps whose actions the client sampled, as parallel arrays of equal length. */
@SuppressWarnings("ArrayRecordComponent") // Boxing the elements would take longer than learning from them.
record BatchRequest(
        @Schema(
                description = LiveRequestValidation.STREAM_DESCRIPTION,
                minLength = 1,
                maxLength = StreamNames.MAX_LENGTH)
        @StreamName
        @AcceptsInteger
        String stream,

        @Schema(description = LiveRequestValidation.SEQUENCE_DESCRIPTION) @Min(0)
        long sequence,

        @ArraySchema(schema = @Schema(type = "string")) @AcceptsInteger
        DictionaryEncodedNames observations,

        @ArraySchema(schema = @Schema(type = "string")) @AcceptsInteger
        DictionaryEncodedNames actions,

        @Schema(description = "The sampling probability of each action; for a controller, jointly with its next node.")
        double[] probabilities,

        @Schema(description = "The reward received after each action.")
        double[] rewards,

        @Schema(description = "For a controller: the next node that was sampled with each action.")
        int @Nullable [] nextNodes,

        @Schema(description = "Whether each action terminated its episode.") @AcceptsInteger
        boolean @Nullable [] episodeEnds,

        @Schema(description = "Whether the trajectory was truncated after each action.") @AcceptsInteger
        boolean @Nullable [] truncations) {

    BatchEvent toEvent(LiveConfig config, int maxStepCount) {
        checkShape(config.getMemory(), maxStepCount);
        int[] observationIndices =
                observations.resolveIndices(config.getSpaces().getObservations());
        int[] actionIndices = actions.resolveIndices(config.getSpaces().getActions());
        int[] initialEntryIndices = new int[rewards.length];
        byte[] stepTypes = new byte[rewards.length];
        double[] signedRewards = new double[rewards.length];
        for (int step = 0; step < initialEntryIndices.length; step++) {
            checkProbabilityAndReward(step);
            initialEntryIndices[step] =
                    resolveInitialEntryIndex(step, observationIndices[step], actionIndices[step], config.getMemory());
            signedRewards[step] = config.toReward(rewards[step]);
            stepTypes[step] = LiveRequestValidation.resolveStepType(
                    config, episodeEnds != null && episodeEnds[step], truncations != null && truncations[step]);
        }
        return BatchEvent.of(stream, sequence, initialEntryIndices, probabilities, signedRewards, stepTypes);
    }

    private void checkShape(PolicyMemory memory, int maxStepCount) {
        if (observations.size() > maxStepCount) {
            throw InvalidInputException.ofExceededLimit(
                    "The batch has", observations.size(), "steps", maxStepCount, "goldfish.limits.batch-steps");
        }
        checkLength("actions", actions.size());
        checkLength("probabilities", probabilities.length);
        checkLength("rewards", rewards.length);
        checkLength("nextNodes", nextNodes == null ? rewards.length : nextNodes.length);
        checkLength("episodeEnds", episodeEnds == null ? rewards.length : episodeEnds.length);
        checkLength("truncations", truncations == null ? rewards.length : truncations.length);
        if ((nextNodes == null) == (memory instanceof FiniteStateController)) {
            throw InvalidInputException.ofSetting(
                    nextNodes == null
                            ? "nextNodes is required, because the session's policy is a controller."
                            : "nextNodes must be omitted, because the session's policy is not a controller.");
        }
    }

    private void checkLength(String fieldName, int length) {
        if (length != observations.size()) {
            throw InvalidInputException.ofSetting("%s has %d elements; expected %d, the length of observations."
                    .formatted(fieldName, length, observations.size()));
        }
    }

    private void checkProbabilityAndReward(int step) {
        if (!(probabilities[step] > 0 && probabilities[step] <= 1)) {
            throw InvalidInputException.ofSetting("probabilities[%d] must be greater than 0 and at most 1, not %s."
                    .formatted(step, probabilities[step]));
        }
        if (!Double.isFinite(rewards[step])) {
            throw InvalidInputException.ofSetting(
                    "rewards[%d] must be a finite number, not %s.".formatted(step, rewards[step]));
        }
    }

    /** An index of -1 selects the slow path, which builds the field path for a possible error message. */
    private int resolveInitialEntryIndex(int step, int observationIndex, int actionIndex, PolicyMemory memory) {
        Spaces spaces = memory.spaces();
        int input = observationIndex >= 0
                ? observationIndex
                : spaces.resolveInput(observations.getName(step), "observations[" + step + "]");
        int action =
                actionIndex >= 0 ? actionIndex : spaces.resolveAction(actions.getName(step), "actions[" + step + "]");
        if (spaces.hasForbiddenActions() && !spaces.isAllowed(input, action)) {
            throw InvalidInputException.ofContent(
                    "actions[%d]: allowedActions excludes action \"%s\" for observation \"%s\"; omit the step."
                            .formatted(step, actions.getName(step), observations.getName(step)));
        }
        return memory.getInitialAgentState(input) * memory.getJointActionCount()
                + resolveJointAction(step, action, memory);
    }

    private int resolveJointAction(int step, int action, PolicyMemory memory) {
        if (nextNodes == null || !(memory instanceof FiniteStateController controller)) {
            return action;
        }
        if (nextNodes[step] < 0 || nextNodes[step] >= controller.nodeCount()) {
            throw InvalidInputException.ofContent("nextNodes[%d] must be from 0 to %d, not %d."
                    .formatted(step, controller.nodeCount() - 1, nextNodes[step]));
        }
        return controller.toJointAction(action, nextNodes[step]);
    }
}
