package dev.goldfish.service.sessions;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.training.StopReason;

/** The fields of a {@link SessionResult} that list and experiment responses include. */
public record ResultSummary(String summary, StopReason stopReason, PolicyValue value) {}
