package dev.goldfish.core.problems;

import dev.goldfish.core.checkpoint.Checkpointable;
import java.util.stream.IntStream;

/** The state of all servers of a {@link MultiServerQueue}, in each parallel environment. */
interface QueueServers extends Checkpointable {
    void clearJobs(int environmentIndex);

    /** Adds a job to {@code server}. Returns false, and drops the job, if the server is full. */
    boolean admitJob(int environmentIndex, int server, int jobType);

    /** Samples one step of job completions for every server in every environment. */
    void serveJobs();

    /** Returns the type of each job at {@code server}, in ascending order. */
    IntStream getJobTypes(int environmentIndex, int server);
}
