/**
 * Runs an algorithm from its {@code Settings} to a {@code TrainingResult}. {@code Training} is the entry point.
 *
 * <p>The {@code SearchFactory} of an {@code Algorithm} resolves the defaults and creates a {@code PolicySearch}. For a
 * sampling algorithm this is {@code AnytimeSearch}, which keeps the best policy of warm-up runs and of the main run.
 * Each run is a {@code SuccessiveHalving}: its candidates train in the rungs of a {@code HalvingSchedule}, and a
 * {@code ValidationRollout} ranks them after each rung. {@code PolicySelector} verifies the post-processing of a run's
 * policy. {@code AnytimeTuning} and {@code HalvingTuning} have the tuning constants. {@code ResultEvaluator} then
 * evaluates the selected policy, and {@code SummaryFormatter} describes it.
 */
@NullMarked
package dev.goldfish.core.training;

import org.jspecify.annotations.NullMarked;
