package dev.goldfish.core.model;

import dev.goldfish.core.policy.Policy;
import java.util.Map;

/** The settings of a published experiment, which are the defaults of {@code williams-singh} on that problem. */
public record PaperSettings(Map<String, Double> parameters, long stepCount, Policy initialPolicy) {}
