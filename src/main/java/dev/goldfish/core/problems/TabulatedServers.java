package dev.goldfish.core.problems;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.random.AliasTable;
import dev.goldfish.core.random.RandomBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Servers with a precomputed transition matrix over occupancies. A service step is one branch-free alias sample. */
final class TabulatedServers implements QueueServers {
    /** The sum over all servers, chosen so that the tables fit in the CPU cache. */
    private static final int MAX_TOTAL_ENTRY_COUNT = 100_000;

    /** The cost of enumerating occupancies grows with the number of job types, even if the capacity is small. */
    private static final int MAX_JOB_TYPE_COUNT = 16;

    /** Immutable tables, shared by all simulators with the same {@link QueueConfig}. */
    static final class ServiceTables {
        private final OccupancyIndex occupancyIndex;
        private final CsrMatrix[] serviceMatrices;
        private final AliasTable[] aliasTables;

        ServiceTables(QueueConfig config) {
            occupancyIndex = new OccupancyIndex(config);
            serviceMatrices = IntStream.range(0, config.getServerCount())
                    .mapToObj(occupancyIndex::buildServiceMatrix)
                    .toArray(CsrMatrix[]::new);
            aliasTables =
                    Arrays.stream(serviceMatrices).map(CsrMatrix::toAliasTable).toArray(AliasTable[]::new);
        }
    }

    private final ServiceTables tables;
    private final RandomBuffer randomBuffer;

    /** Indexed by server, then by environment. */
    private final int[][] occupancies;

    TabulatedServers(ServiceTables tables, int environmentCount, long seed) {
        this.tables = tables;
        this.randomBuffer = new RandomBuffer(seed);
        this.occupancies = new int[tables.serviceMatrices.length][environmentCount];
    }

    static boolean canTabulate(QueueConfig config) {
        return config.getJobTypeCount() <= MAX_JOB_TYPE_COUNT
                && OccupancyIndex.countServiceEntries(config) * config.getServerCount() <= MAX_TOTAL_ENTRY_COUNT;
    }

    @Override
    public void clearJobs(int environmentIndex) {
        for (int[] serverOccupancies : occupancies) {
            serverOccupancies[environmentIndex] = 0;
        }
    }

    @Override
    public boolean admitJob(int environmentIndex, int server, int jobType) {
        int previousOccupancy = occupancies[server][environmentIndex];
        occupancies[server][environmentIndex] =
                tables.occupancyIndex.getOccupancyAfterArrival(previousOccupancy, jobType);
        return occupancies[server][environmentIndex] != previousOccupancy;
    }

    @Override
    public void serveJobs() {
        long[] randomBits = randomBuffer.getBuffer();
        for (int server = 0; server < occupancies.length; server++) {
            CsrMatrix serviceMatrix = tables.serviceMatrices[server];
            AliasTable aliasTable = tables.aliasTables[server];
            int[] serverOccupancies = occupancies[server];
            int randomOffset = randomBuffer.consumeValues(serverOccupancies.length);
            for (int i = 0; i < serverOccupancies.length; i++) {
                int occupancy = serverOccupancies[i];
                int entry = aliasTable.sampleIndex(
                        serviceMatrix.getRowStart(occupancy), serviceMatrix.getRowLength(occupancy), (int)
                                randomBits[randomOffset + i]);
                serverOccupancies[i] = serviceMatrix.getColumn(entry);
            }
        }
    }

    @Override
    public IntStream getJobTypes(int environmentIndex, int server) {
        return tables.occupancyIndex.getJobTypes(occupancies[server][environmentIndex]);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        Arrays.stream(occupancies).forEach(codec::serialize);
        randomBuffer.serialize(codec);
    }
}
