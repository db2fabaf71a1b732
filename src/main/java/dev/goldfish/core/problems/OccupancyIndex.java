package dev.goldfish.core.problems;

import dev.goldfish.core.model.CsrMatrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Enumerates the occupancies of one server in lexicographic order. An occupancy is a vector of job counts by job type
 * whose sum is at most the capacity.
 */
final class OccupancyIndex {
    private final QueueConfig config;
    private final int jobTypeCount;
    private final List<int[]> jobCountsByOccupancy = new ArrayList<>();
    /** Indexed by {@code occupancy * jobTypeCount + jobType}. */
    private final int[] occupanciesAfterArrival;

    OccupancyIndex(QueueConfig config) {
        this.config = config;
        this.jobTypeCount = config.getJobTypeCount();
        enumerateOccupancies(new int[jobTypeCount], 0, config.capacity());
        occupanciesAfterArrival = new int[size() * jobTypeCount];
        Arrays.setAll(occupanciesAfterArrival, index -> {
            int occupancy = index / jobTypeCount;
            int[] jobCounts = jobCountsByOccupancy.get(occupancy).clone();
            jobCounts[index % jobTypeCount]++;
            int nextOccupancy = Collections.binarySearch(jobCountsByOccupancy, jobCounts, Arrays::compare);
            return nextOccupancy < 0 ? occupancy : nextOccupancy;
        });
    }

    /** Returns the binomial coefficient {@code C(capacity + jobTypeCount, jobTypeCount)}. */
    static double countOccupancies(int jobTypeCount, int capacity) {
        double count = 1;
        for (int i = 1; i <= jobTypeCount; i++) {
            count = count * (capacity + i) / i;
        }
        return count;
    }

    /**
     * Counts the entries of {@link #buildServiceMatrix}. Each job either remains or completes, so an entry corresponds
     * to an occupancy with twice the number of job types.
     */
    static double countServiceEntries(QueueConfig config) {
        return countOccupancies(2 * config.getJobTypeCount(), config.capacity());
    }

    private void enumerateOccupancies(int[] jobCounts, int jobType, int freeCapacity) {
        if (jobType == jobTypeCount) {
            jobCountsByOccupancy.add(jobCounts.clone());
            return;
        }
        for (jobCounts[jobType] = 0; jobCounts[jobType] <= freeCapacity; jobCounts[jobType]++) {
            enumerateOccupancies(jobCounts, jobType + 1, freeCapacity - jobCounts[jobType]);
        }
    }

    int size() {
        return jobCountsByOccupancy.size();
    }

    /** Returns the occupancy with one more job of {@code jobType}, or {@code occupancy} if the server is full. */
    int getOccupancyAfterArrival(int occupancy, int jobType) {
        return occupanciesAfterArrival[occupancy * jobTypeCount + jobType];
    }

    IntStream getJobTypes(int occupancy) {
        return IntStream.range(0, jobTypeCount)
                .flatMap(jobType -> IntStream.generate(() -> jobType)
                        .limit(jobCountsByOccupancy.get(occupancy)[jobType]));
    }

    /** Builds the transition matrix over occupancies for one service step of {@code server}. */
    CsrMatrix buildServiceMatrix(int server) {
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(size(), (int) countServiceEntries(config));
        for (int[] jobCounts : jobCountsByOccupancy) {
            int queueLength = Math.max(1, Arrays.stream(jobCounts).sum());
            double[][] remainingJobDistributions = new double[jobTypeCount][];
            Arrays.setAll(
                    remainingJobDistributions,
                    jobType -> computeRemainingJobDistribution(
                            jobCounts[jobType], config.computeCompletionProbability(server, jobType, queueLength)));
            addOutcomes(builder, remainingJobDistributions, 0, config.capacity(), 0, 1);
            builder.endRow();
        }
        return builder.build();
    }

    /** Returns the binomial distribution of the number of jobs, out of {@code jobCount}, that do not complete. */
    private static double[] computeRemainingJobDistribution(int jobCount, double completionProbability) {
        double[] probabilities = new double[jobCount + 1];
        double coefficient = 1; // C(jobCount, completedCount) * completionProbability^completedCount
        for (int completedCount = 0; completedCount <= jobCount; completedCount++) {
            int remainingCount = jobCount - completedCount;
            probabilities[remainingCount] = coefficient * StrictMath.pow(1 - completionProbability, remainingCount);
            coefficient *= completionProbability * remainingCount / (completedCount + 1);
        }
        return probabilities;
    }

    /**
     * Adds an entry for each combination of remaining job counts of {@code jobType} and all later types.
     *
     * @param firstOccupancy the lowest occupancy that has the counts already fixed for the earlier types
     * @param probability the joint probability of those counts
     */
    private void addOutcomes(
            CsrMatrix.CsrMatrixBuilder builder,
            double[][] distributions,
            int jobType,
            int freeCapacity,
            int firstOccupancy,
            double probability) {
        if (jobType == jobTypeCount) {
            builder.addEntry(firstOccupancy, probability);
            return;
        }
        for (int jobCount = 0, occupancy = firstOccupancy; jobCount < distributions[jobType].length; jobCount++) {
            addOutcomes(
                    builder,
                    distributions,
                    jobType + 1,
                    freeCapacity - jobCount,
                    occupancy,
                    probability * distributions[jobType][jobCount]);
            occupancy += (int) countOccupancies(jobTypeCount - jobType - 1, freeCapacity - jobCount);
        }
    }
}
