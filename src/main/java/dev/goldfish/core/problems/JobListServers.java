package dev.goldfish.core.problems;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.random.Seeds;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.rng.RestorableUniformRandomProvider;

/**
 * Servers of any capacity, each with an explicit job list. Completions are sampled by thinning, so the expected cost of
 * a step does not grow with the queue length: one binomial sample counts the jobs that would complete at the server's
 * maximum service rate, and each of these candidates is accepted with the ratio of its rate to that maximum.
 */
final class JobListServers implements QueueServers {
    private final int capacity;
    private final ServiceRates[] ratesByServer;
    private final RestorableUniformRandomProvider random;

    /** Indexed by {@code queue = environmentIndex * serverCount + server}. */
    private final int[] queueLengths;

    /** The job types of each queue, starting at {@code queue * capacity}. */
    private final int[] jobTypes;

    /** The precomputed sampling parameters of one server. */
    private static final class ServiceRates {
        /** By job type: the service rate divided by the maximum rate. */
        final double[] relativeRates;
        /** By queue length: {@code (1 - p)^length}, where p is one job's completion probability at the maximum rate. */
        final double[] noCompletionProbabilities;
        /** By queue length: {@code p / (1 - p)}. */
        final double[] completionOdds;

        ServiceRates(QueueConfig config, int server) {
            List<Double> serviceTimes = config.serviceTimes().get(server);
            double minServiceTime = Collections.min(serviceTimes);
            int fastestJobType = serviceTimes.indexOf(minServiceTime);
            relativeRates = serviceTimes.stream()
                    .mapToDouble(time -> minServiceTime / time)
                    .toArray();
            noCompletionProbabilities = new double[config.capacity() + 1];
            completionOdds = new double[config.capacity() + 1];
            for (int length = 1; length <= config.capacity(); length++) {
                double probability = config.computeCompletionProbability(server, fastestJobType, length);
                noCompletionProbabilities[length] = StrictMath.pow(1 - probability, length);
                completionOdds[length] = probability / (1 - probability);
            }
        }
    }

    JobListServers(QueueConfig config, int environmentCount, long seed) {
        capacity = config.capacity();
        ratesByServer = new ServiceRates[config.getServerCount()];
        Arrays.setAll(ratesByServer, server -> new ServiceRates(config, server));
        random = Seeds.createGenerator(seed);
        queueLengths = new int[environmentCount * ratesByServer.length];
        jobTypes = new int[queueLengths.length * capacity];
    }

    @Override
    public void clearJobs(int environmentIndex) {
        Arrays.fill(queueLengths, toQueueIndex(environmentIndex, 0), toQueueIndex(environmentIndex + 1, 0), 0);
    }

    @Override
    public boolean admitJob(int environmentIndex, int server, int jobType) {
        int queue = toQueueIndex(environmentIndex, server);
        if (queueLengths[queue] == capacity) {
            return false;
        }
        jobTypes[queue * capacity + queueLengths[queue]++] = jobType;
        return true;
    }

    @Override
    public void serveJobs() {
        for (int firstQueue = 0; firstQueue < queueLengths.length; firstQueue += ratesByServer.length) {
            for (int server = 0; server < ratesByServer.length; server++) {
                serveQueue(firstQueue + server, ratesByServer[server]);
            }
        }
    }

    /** Samples the candidate count by inversion, and selects the candidates by a partial Fisher-Yates shuffle. */
    private void serveQueue(int queue, ServiceRates rates) {
        int length = queueLengths[queue];
        int offset = queue * capacity;
        double residual = random.nextDouble();
        double binomialProbability = rates.noCompletionProbabilities[length];
        for (int unselectedCount = length; unselectedCount > 0 && residual >= binomialProbability; unselectedCount--) {
            residual -= binomialProbability;
            binomialProbability *= rates.completionOdds[length] * unselectedCount / (length - unselectedCount + 1);
            // The integer part selects a job, and the fractional part is an independent sample for its acceptance test.
            double sample = random.nextDouble() * unselectedCount;
            int jobIndex = (int) sample;
            int jobType = jobTypes[offset + jobIndex];
            boolean isCompleted = sample - jobIndex < rates.relativeRates[jobType];
            jobTypes[offset + jobIndex] = jobTypes[offset + unselectedCount - 1];
            jobTypes[offset + unselectedCount - 1] = isCompleted ? jobTypes[offset + queueLengths[queue] - 1] : jobType;
            queueLengths[queue] -= isCompleted ? 1 : 0;
        }
    }

    @Override
    public IntStream getJobTypes(int environmentIndex, int server) {
        int queue = toQueueIndex(environmentIndex, server);
        return Arrays.stream(jobTypes, queue * capacity, queue * capacity + queueLengths[queue])
                .sorted();
    }

    private int toQueueIndex(int environmentIndex, int server) {
        return environmentIndex * ratesByServer.length + server;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(queueLengths);
        codec.serialize(jobTypes);
        codec.serialize(random);
    }
}
