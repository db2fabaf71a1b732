/**
 * Model-based policy search. The entry points are {@code ExactSearch}, {@code Baselines} and {@code ImprovementGap}.
 *
 * <p>The search is gradient ascent with restarts. Its layers, outermost first:
 *
 * <ul>
 *   <li>{@code ExactSearch} grows the memory in passes, and runs a {@code MultiStartSearch} for each size.
 *   <li>{@code MultiStartSearch} runs {@code SearchWorker}s in parallel until {@code StagnationTermination} or the
 *       restart count ends it.
 *   <li>{@code SearchWorker} runs restarts from {@code RestartSampler} and retains the best {@code EvaluatedPolicy}.
 *   <li>{@code GradientAscent} maximizes one {@code SurrogateObjective} with {@code SimplexUpdates}.
 *   <li>{@code GradientEvaluator} computes a policy's value and {@code PolicyGradient}.
 *   <li>{@code SearchProblem} holds the shared {@code CompiledSubmodel}s for one memory and criterion.
 * </ul>
 *
 * <p>The tuning constants are in {@code ExactSearchConfig}.
 */
@NullMarked
package dev.goldfish.core.solving;

import org.jspecify.annotations.NullMarked;
