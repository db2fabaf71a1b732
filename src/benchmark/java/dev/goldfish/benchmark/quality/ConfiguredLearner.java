package dev.goldfish.benchmark.quality;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import java.util.List;

/** A learning algorithm with fixed hyperparameters. */
interface ConfiguredLearner {
    /** Runs an independent training of {@code stepCount} steps. The run is scored by the best returned policy. */
    List<Policy> learnPolicies(Model model, long stepCount, long seed);
}
