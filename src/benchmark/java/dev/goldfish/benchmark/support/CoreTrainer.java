package dev.goldfish.benchmark.support;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.Settings;
import dev.goldfish.core.training.Training;

/** Runs training in-process through the library API of the core package. */
public final class CoreTrainer {
    public static final Crew PARALLEL_CREW = tasks -> tasks.parallelStream().forEach(Runnable::run);

    /** The work per {@link Training#advance} call. Parallel restarts synchronize between calls. */
    private static final long WORK_PER_ADVANCE = 4_000_000;

    private CoreTrainer() {}

    /** A null {@code restartCount} selects the default of {@code jsj}, which is successive halving. */
    public static Settings createJsjSettings(long stepCount, Integer restartCount) {
        return new Settings(Algorithm.JSJ, null, null, stepCount, null, restartCount, null, null, 1L);
    }

    public static Training runTraining(Problem problem, Settings settings) {
        return runTraining(problem, settings, Crew.ALONE);
    }

    public static Training runTraining(Problem problem, Settings settings, Crew crew) {
        Training training = new Training(problem, settings, null, Limits.DEFAULT, crew);
        boolean running = true;
        while (running) {
            running = training.advance(WORK_PER_ADVANCE);
        }
        return training;
    }
}
