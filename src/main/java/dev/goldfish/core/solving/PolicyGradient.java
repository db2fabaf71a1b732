package dev.goldfish.core.solving;

/**
 * The gradient of a policy's value in factored form: the partial derivative for an entry is the occupancy of its agent
 * state times its Q-value.
 *
 * @param occupancy by agent state: the expected discounted visits, or the visits per step under the average objective
 * @param qValues by entry index; negative infinity for a forbidden joint action or an unreachable agent state
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record PolicyGradient(double[] occupancy, double[] qValues) {}
