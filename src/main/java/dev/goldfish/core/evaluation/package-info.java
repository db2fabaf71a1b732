/**
 * Exact and estimated policy evaluation, independent of the training algorithm. The entry point is
 * {@code PolicyEvaluator}, which tries {@code ExactEvaluator} and falls back to {@code MonteCarloEvaluator}.
 *
 * <p>A policy and a model induce a Markov chain, which is built in three stages and solved in {@code chain}:
 *
 * <ol>
 *   <li>{@code ObservationClasses} pairs each model state with its observation distributions.
 *   <li>{@code ProductMdp} adds the policy's memory state and enumerates the reachable product states.
 *   <li>{@code PolicyChain} weights the transitions between them by the policy's probabilities.
 * </ol>
 *
 * <p>For a small model, {@code ChainStructure} caches the product MDP and its symbolic factorization across policies.
 * The tuning constants are in {@code EvaluatorConfig}.
 */
@NullMarked
package dev.goldfish.core.evaluation;

import org.jspecify.annotations.NullMarked;
