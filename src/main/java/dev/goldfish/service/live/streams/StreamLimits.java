package dev.goldfish.service.live.streams;

/** Per-session limits on open streams and on steps whose outcome is pending. */
public record StreamLimits(int maxOpenStreamCount, int maxPendingStepCount) {}
