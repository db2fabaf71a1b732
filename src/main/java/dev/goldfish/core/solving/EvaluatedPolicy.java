package dev.goldfish.core.solving;

import dev.goldfish.core.checkpoint.CheckpointCodec;

/** A policy's probabilities, its value and the occupancy of each agent state. The arrays must not be modified. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record EvaluatedPolicy(double[] probabilities, double value, double[] occupancy) {
    static final EvaluatedPolicy NONE = new EvaluatedPolicy(new double[0], Double.NEGATIVE_INFINITY, new double[0]);

    boolean isPresent() {
        return probabilities.length > 0;
    }

    EvaluatedPolicy serialize(CheckpointCodec codec) {
        return new EvaluatedPolicy(
                codec.serializeResizable(probabilities), codec.serialize(value), codec.serializeResizable(occupancy));
    }
}
