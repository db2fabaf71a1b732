/**
 * Linear algebra on sparse Markov chains, independent of policies and POMDP structure.
 *
 * <p>{@code LinearSolver} has two implementations: {@code DirectSolver} uses a {@code GthFactorization} in the order of
 * a {@code SymbolicFactorization}, and {@code IterativeSolver} runs {@code BiCgStab} on a {@code DeflatedSystem}.
 *
 * <p>{@code ChainEvaluator} evaluates one chain with an error bound, and selects a solver for each strongly connected
 * component. A policy search reuses one solver for many similar chains and needs no bound. The tuning constants are in
 * {@code LinearSolverConfig}.
 */
@NullMarked
package dev.goldfish.core.evaluation.chain;

import org.jspecify.annotations.NullMarked;
