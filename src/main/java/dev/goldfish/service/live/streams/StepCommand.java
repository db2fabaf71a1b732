package dev.goldfish.service.live.streams;

import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A request for an action. {@code reward}, {@code overridden} and {@code stepType} describe the stream's previous step.
 *
 * @param stepType a step type of {@link RolloutBuffer}; an action is sampled only for {@code CONTINUING}
 */
public record StepCommand(
        String stream,
        long sequence,
        int input,
        double reward,
        @Nullable BitSet availableActions,
        boolean overridden,
        byte stepType) {

    long computeFingerprint() {
        CallFingerprint fingerprint =
                new CallFingerprint().add(input).add(reward).add(stepType).add(overridden ? 1 : 0);
        if (availableActions != null) {
            availableActions.stream().forEach(fingerprint::add);
        }
        return fingerprint.getHash();
    }
}
