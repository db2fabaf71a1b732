package dev.goldfish.core.learning;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.rollout.PolicySearch;
import dev.goldfish.core.rollout.TrainingLoop;
import java.util.Map;

/** The four published algorithms, as arguments of parameterized tests. */
enum ReferenceAlgorithm {
    WILLIAMS_SINGH,
    WILLIAMS_SINGH_BATCH,
    JSJ_1995,
    JSJ_1995_BATCH;

    boolean isBatch() {
        return this == WILLIAMS_SINGH_BATCH || this == JSJ_1995_BATCH;
    }

    Learner createLearner(Policy initialPolicy, Map<String, ?> parameters) {
        Hyperparameters hyperparameters = new Hyperparameters(parameters);
        return switch (this) {
            case WILLIAMS_SINGH -> new WilliamsSingh(initialPolicy, hyperparameters);
            case WILLIAMS_SINGH_BATCH -> new WilliamsSinghBatch(initialPolicy, hyperparameters);
            case JSJ_1995 -> new Jsj1995(initialPolicy, hyperparameters);
            case JSJ_1995_BATCH -> new Jsj1995Batch(initialPolicy, hyperparameters);
        };
    }

    PolicySearch createSearch(
            Problem problem, Policy initialPolicy, Map<String, ?> parameters, long stepBudget, long seed) {
        return new TrainingLoop(
                problem.createSimulator(1, seed),
                createLearner(initialPolicy, parameters),
                OptimalityCriterion.AVERAGE,
                stepBudget,
                Seeds.deriveSeed(seed, 1));
    }

    PolicySearch runToCompletion(
            Problem problem, Policy initialPolicy, Map<String, ?> parameters, long stepBudget, long seed) {
        PolicySearch search = createSearch(problem, initialPolicy, parameters, stepBudget, seed);
        search.advance(Long.MAX_VALUE, 0);
        return search;
    }
}
