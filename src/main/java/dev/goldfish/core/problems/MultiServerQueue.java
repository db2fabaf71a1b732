package dev.goldfish.core.problems;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.PaperSettings;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.Seeds;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The routing problem of Williams and Singh (1998), section 5.4. The agent observes the type of each arriving job, but
 * not the server occupancies, and selects a server. The reward is 1 unless that server is full.
 */
final class MultiServerQueue implements Problem {
    static final ProblemDefinition DEFINITION = new ProblemDefinition(
            "Route each arriving job to one of three servers, observing only its type. Each server is fastest at one"
                    + " type, and a full server drops the job.",
            Map.of(
                    "source", PublishedProblem.CITATION_PREFIX + "5.4",
                    "learnedAverageReward", 0.95,
                    "deterministicAverageReward", 0.87),
            QueueConfig.DEFAULT_PARAMETERS,
            (parameters, limits) -> getOrCreateInstance(QueueConfig.of(parameters, limits), limits));

    private static final MultiServerQueue DEFAULT_INSTANCE =
            new MultiServerQueue(QueueConfig.of(QueueConfig.DEFAULT_PARAMETERS, Limits.DEFAULT), Limits.DEFAULT);

    private static final int MAX_CACHE_SIZE = 16;
    private static final List<SoftReference<MultiServerQueue>> INSTANCE_CACHE = new ArrayList<>();

    private final QueueConfig config;
    private final Limits limits;
    private final Spaces spaces;
    private @Nullable List<Model> submodels;
    private TabulatedServers.@Nullable ServiceTables serviceTables;

    private MultiServerQueue(QueueConfig config, Limits limits) {
        this.config = config;
        this.limits = limits;
        this.spaces = new Spaces(
                NameIndex.of(IntStream.rangeClosed(1, config.getJobTypeCount())
                        .mapToObj(Integer::toString)
                        .toList()),
                NameIndex.of(IntStream.range(0, config.getServerCount())
                        .mapToObj(MultiServerQueue::formatServerName)
                        .toList()),
                true);
    }

    private static synchronized MultiServerQueue getOrCreateInstance(QueueConfig config, Limits limits) {
        if (config.equals(DEFAULT_INSTANCE.config)) {
            return DEFAULT_INSTANCE;
        }
        for (SoftReference<MultiServerQueue> reference : INSTANCE_CACHE) {
            MultiServerQueue queue = reference.get();
            if (queue != null && queue.config.equals(config) && queue.limits.equals(limits)) {
                return queue;
            }
        }
        if (INSTANCE_CACHE.size() == MAX_CACHE_SIZE) {
            INSTANCE_CACHE.removeFirst();
        }
        MultiServerQueue queue = new MultiServerQueue(config, limits);
        INSTANCE_CACHE.add(new SoftReference<>(queue));
        return queue;
    }

    /** Returns {@code server} in bijective base 26: A to Z, then AA, AB and so on. */
    private static String formatServerName(int server) {
        return (server < 26 ? "" : formatServerName(server / 26 - 1)) + (char) ('A' + server % 26);
    }

    @Override
    public Spaces getSpaces() {
        return spaces;
    }

    @Override
    public Simulator createSimulator(int environmentCount, long seed) {
        QueueServers servers = TabulatedServers.canTabulate(config)
                ? new TabulatedServers(getServiceTables(), environmentCount, seed)
                : new JobListServers(config, environmentCount, seed);
        return new QueueSimulator(config, spaces, servers, environmentCount, Seeds.deriveSeed(seed, 0));
    }

    private synchronized TabulatedServers.ServiceTables getServiceTables() {
        if (serviceTables == null) {
            serviceTables = new TabulatedServers.ServiceTables(config);
        }
        return serviceTables;
    }

    /** Occupancies are not observed, so the policy value is the sum of the values of one model per server. */
    @Override
    public synchronized List<Model> getSubmodels() {
        if (submodels == null) {
            submodels = ServerModelBuilder.buildModelsIfWithinLimits(config, spaces, limits);
        }
        return submodels;
    }

    @Override
    public synchronized double estimateUnbuiltSubmodelBytes() {
        return submodels == null ? ServerModelBuilder.estimateHeapBytes(config, limits) : 0;
    }

    @Override
    public @Nullable PaperSettings getPaperSettings() {
        return config.equals(DEFAULT_INSTANCE.config)
                ? new PaperSettings(
                        PublishedProblem.createHyperparameters(0.005, 0.9999, 0.03),
                        100_000,
                        Policy.createUniform(new Memoryless(spaces)))
                : null;
    }
}
