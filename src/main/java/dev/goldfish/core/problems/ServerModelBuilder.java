package dev.goldfish.core.problems;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Builds the tabular model of one server of a {@link MultiServerQueue}. The state index is
 * {@code occupancy * jobTypeCount + pendingJobType}.
 */
final class ServerModelBuilder {
    /** The sum over all servers. Above it, Monte Carlo evaluation is faster than building and solving the models. */
    private static final long MAX_TOTAL_ENTRY_COUNT = 8_000_000;

    /** A matrix entry and its copy in the builder. */
    private static final int HEAP_BYTES_PER_ENTRY = 24;

    private final QueueConfig config;
    private final OccupancyIndex occupancies;
    private final int server;
    private final int jobTypeCount;
    private final int stateCount;

    private ServerModelBuilder(QueueConfig config, int server) {
        this.config = config;
        this.occupancies = new OccupancyIndex(config);
        this.server = server;
        this.jobTypeCount = config.getJobTypeCount();
        this.stateCount = occupancies.size() * jobTypeCount;
    }

    /** Returns one model per server, or an empty list if the models would exceed a limit. */
    static List<Model> buildModelsIfWithinLimits(QueueConfig config, Spaces spaces, Limits limits) {
        return IntStream.range(0, estimateHeapBytes(config, limits) > 0 ? config.getServerCount() : 0)
                .mapToObj(server -> new ServerModelBuilder(config, server).buildModel(spaces))
                .toList();
    }

    /** Returns the peak heap usage of {@link #buildModelsIfWithinLimits}, which is 0 if the models would exceed a limit. */
    static double estimateHeapBytes(QueueConfig config, Limits limits) {
        double jobTypeCount = config.getJobTypeCount();
        // One service matrix per pending job type, next job type and action. The action that admits the job has at most
        // twice as many entries.
        double entryCountPerServer = OccupancyIndex.countServiceEntries(config)
                * jobTypeCount
                * jobTypeCount
                * (config.getServerCount() + 1);
        double stateCount = OccupancyIndex.countOccupancies(config.getJobTypeCount(), config.capacity()) * jobTypeCount;
        boolean isWithinLimits =
                entryCountPerServer * config.getServerCount() <= Math.min(MAX_TOTAL_ENTRY_COUNT, limits.maxEntryCount())
                        && stateCount <= limits.maxStateCount();
        return isWithinLimits ? HEAP_BYTES_PER_ENTRY * entryCountPerServer * config.getServerCount() : 0;
    }

    private Model buildModel(Spaces spaces) {
        double[] arrivalProbabilities = config.copyArrivalProbabilities();
        Dynamics dynamics = new Dynamics(
                Matrices.fromRows(arrivalProbabilities),
                buildTransitions(arrivalProbabilities),
                Matrices.createDeterministic(stateCount, state -> state % jobTypeCount));
        RewardFunction rewards =
                (action, state, _, _) -> getOccupancyAfterRouting(state, action) == state / jobTypeCount ? 0 : 1;
        return new Model(NameIndex.ofNumbered(stateCount), spaces, 1, ObjectiveSense.REWARD, dynamics, rewards);
    }

    /** Returns this server's occupancy after the pending job is routed to server {@code action}. */
    private int getOccupancyAfterRouting(int state, int action) {
        int occupancy = state / jobTypeCount;
        return action == server ? occupancies.getOccupancyAfterArrival(occupancy, state % jobTypeCount) : occupancy;
    }

    private CsrMatrix buildTransitions(double[] arrivalProbabilities) {
        CsrMatrix serviceMatrix = occupancies.buildServiceMatrix(server);
        int rowCount = stateCount * config.getServerCount();
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(rowCount, rowCount);
        for (int row = 0; row < rowCount; row++) {
            int occupancy = getOccupancyAfterRouting(row / config.getServerCount(), row % config.getServerCount());
            for (int entry = serviceMatrix.getRowStart(occupancy);
                    entry < serviceMatrix.getRowEnd(occupancy);
                    entry++) {
                for (int jobType = 0; jobType < jobTypeCount; jobType++) {
                    builder.addEntry(
                            serviceMatrix.getColumn(entry) * jobTypeCount + jobType,
                            serviceMatrix.getValue(entry) * arrivalProbabilities[jobType]);
                }
            }
            builder.endRow();
        }
        return builder.build();
    }
}
