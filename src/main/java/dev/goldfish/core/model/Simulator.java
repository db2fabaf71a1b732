package dev.goldfish.core.model;

import dev.goldfish.core.rollout.VectorEnvironment;

/** An environment that also exposes its hidden state, for display. Learners may not import this type. */
public interface Simulator extends VectorEnvironment {
    String getStateName(int environmentIndex);
}
