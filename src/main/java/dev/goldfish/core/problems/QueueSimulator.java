package dev.goldfish.core.problems;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.AliasTable;
import dev.goldfish.core.random.Seeds;
import java.util.stream.Collectors;
import org.apache.commons.rng.RestorableUniformRandomProvider;

/** Simulates all servers. A step routes the pending job, samples the next arrival and samples job completions. */
final class QueueSimulator implements Simulator {
    private final Spaces spaces;
    private final QueueServers servers;
    private final AliasTable arrivalSampler;
    private final RestorableUniformRandomProvider random;

    /** Indexed by environment. */
    private final int[] pendingJobTypes;

    QueueSimulator(QueueConfig config, Spaces spaces, QueueServers servers, int environmentCount, long seed) {
        this.spaces = spaces;
        this.servers = servers;
        arrivalSampler = AliasTable.of(config.copyArrivalProbabilities());
        random = Seeds.createGenerator(seed);
        pendingJobTypes = new int[environmentCount];
    }

    @Override
    public int reset(int environmentIndex) {
        servers.clearJobs(environmentIndex);
        pendingJobTypes[environmentIndex] = arrivalSampler.sampleIndex(random.nextInt());
        return pendingJobTypes[environmentIndex];
    }

    @Override
    public void step(int[] actionsOrObservations, long[] randomBits, double[] rewards) {
        for (int i = 0; i < pendingJobTypes.length; i++) {
            rewards[i] = servers.admitJob(i, actionsOrObservations[i], pendingJobTypes[i]) ? 1 : 0;
            pendingJobTypes[i] = arrivalSampler.sampleIndex((int) randomBits[i]);
            actionsOrObservations[i] = pendingJobTypes[i];
        }
        servers.serveJobs();
    }

    /** Formats the pending job and each server's job types, such as "job 2, A [1 1 3], B [], C [2]". */
    @Override
    public String getStateName(int environmentIndex) {
        StringBuilder name = new StringBuilder("job ").append(spaces.getInputName(pendingJobTypes[environmentIndex]));
        for (int server = 0; server < spaces.getActions().size(); server++) {
            name.append(", ").append(spaces.getActions().get(server));
            name.append(servers.getJobTypes(environmentIndex, server)
                    .mapToObj(spaces::getInputName)
                    .collect(Collectors.joining(" ", " [", "]")));
        }
        return name.toString();
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        servers.serialize(codec);
        codec.serialize(pendingJobTypes);
        codec.serialize(random);
    }
}
