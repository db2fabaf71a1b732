/**
 * The default learner. It follows Jaakkola, Singh and Jordan (1995), every-visit Monte Carlo Q-values and a policy step
 * along Q − V, with batched updates that have a constant cost per step and require no hyperparameters.
 *
 * <p>{@code JsjLearner} is the entry point: it passes the output of {@code AdvantageEstimator} to
 * {@code PolicyOptimizer}. {@code BudgetedJsj} computes their {@code UpdateParameters} from a step budget, and
 * {@code OnlineJsj} does so for live streams. Each {@code BudgetedJsj} has an {@code ExplorationConfig}, which
 * {@code HorizonSchedule} and {@code RewardShaper} apply. All tuning constants are in {@code JsjTuning}.
 */
@NullMarked
package dev.goldfish.core.learning.jsj;

import org.jspecify.annotations.NullMarked;
