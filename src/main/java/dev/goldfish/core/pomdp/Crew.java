package dev.goldfish.core.pomdp;

import java.util.List;

/** A fork-join executor: runs independent tasks on idle cores, and returns when all have completed. */
@FunctionalInterface
public interface Crew {
    /** Runs the tasks sequentially on the calling thread. */
    Crew ALONE = tasks -> tasks.forEach(Runnable::run);

    void runAll(List<Runnable> tasks);
}
