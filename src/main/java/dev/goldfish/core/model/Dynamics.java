package dev.goldfish.core.model;

/**
 * The probability matrices of a model. Every row is a distribution.
 *
 * @param startDistribution one row, over states
 * @param startObservations what is observed of the start state if it emits no observation
 * @param transitions row {@code state * actionCount + action}, over next states
 * @param emissions row {@code nextState * actionCount + action}, or row {@code nextState} if observations do not depend
 *     on the action, over observations
 */
public record Dynamics(
        CsrMatrix startDistribution, StartObservations startObservations, CsrMatrix transitions, CsrMatrix emissions) {
    public Dynamics(CsrMatrix startDistribution, CsrMatrix transitions, CsrMatrix emissions) {
        this(startDistribution, StartObservations.NONE, transitions, emissions);
    }
}
