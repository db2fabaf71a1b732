package dev.goldfish.service.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.learning.jsj.OnlineJsj;
import dev.goldfish.core.policy.MemoryExpansion;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.MemorySize;
import dev.goldfish.core.training.Settings;
import dev.goldfish.service.evaluations.PolicySource;
import dev.goldfish.service.live.streams.LiveConfig;
import dev.goldfish.service.live.streams.LiveConfig.OutcomeTimeout;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.sessions.LiveSettings;
import dev.goldfish.service.sessions.SessionRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Validates the request for a live session and converts it to a {@link LiveConfig}. */
record LiveConfigResolver(Limits limits, HeapBudget heapBudget) {
    /** Covers the learner's tables, the policy snapshot, and their copies while a checkpoint is written. */
    static final int HEAP_BYTES_PER_ENTRY = 320;

    /** The learner's tables, a policy snapshot and one checkpoint, which a call on the session reserves. */
    static final int WORKING_BYTES_PER_ENTRY = 200;

    /** Returns {@code request} with defaults applied. */
    SessionRequest resolveRequest(SessionRequest request) {
        LiveSettings liveSettings = requireNonNull(request.live());
        checkSpaceSize("live.observations", liveSettings.observations());
        checkSpaceSize("live.actions", liveSettings.actions());
        LiveConfig config = resolveConfig(request);
        rejectSimulationSettings(request.toSettings(), config);
        heapBudget.reserveBytes(
                WORKING_BYTES_PER_ENTRY / 2.0 * config.getMemory().getEntryCount());
        Hyperparameters hyperparameters = new Hyperparameters(config.parameters());
        // The constructor validates the hyperparameters and records their resolved values.
        var _ = new OnlineJsj(
                config.initialPolicy(), config.isInitialPolicySupplied(), config.getCriterion(), hyperparameters);
        hyperparameters.rejectUnusedNames("a live session");
        MemorySize memorySize = request.memory() != null ? request.memory() : MemorySize.of(config.getMemory());
        return request.withSettings(new Settings(
                Algorithm.JSJ,
                config.getCriterion().objective(),
                null,
                null,
                null,
                null,
                memorySize,
                hyperparameters.getResolvedValues(),
                config.seed()));
    }

    LiveConfig resolveConfig(SessionRequest request) {
        LiveSettings liveSettings = requireNonNull(request.live());
        ObjectiveSense objectiveSense = requireNonNullElse(liveSettings.values(), ObjectiveSense.REWARD);
        long seed = Seeds.resolveSeed(request.seed());
        return new LiveConfig(
                createInitialPolicy(request, liveSettings, seed),
                request.initialPolicy() != null,
                objectiveSense,
                Boolean.TRUE.equals(liveSettings.episodic()),
                resolveOutcomeTimeout(liveSettings, objectiveSense),
                requireNonNullElse(request.parameters(), Map.of()),
                seed);
    }

    private void checkSpaceSize(String field, List<String> names) {
        if (names.size() > limits.maxStateCount()) {
            throw InvalidInputException.ofExceededLimit(
                    field + " has at least",
                    names.size(),
                    "elements",
                    limits.maxStateCount(),
                    "goldfish.limits.states");
        }
    }

    private Policy createInitialPolicy(SessionRequest request, LiveSettings liveSettings, long seed) {
        PolicySource initialPolicy = request.initialPolicy();
        Spaces spaces = createSpaces(
                liveSettings,
                initialPolicy == null ? List.of() : listStartNames(initialPolicy.requirePolicyDocument()));
        Policy suppliedPolicy = initialPolicy == null
                ? null
                : initialPolicy.requirePolicyDocument().toPolicy(spaces, limits.withHeap(heapBudget));
        PolicyMemory memory = MemorySize.resolveMemory(request.memory(), suppliedPolicy, spaces, limits);
        heapBudget.checkCapacity("The session", (double) HEAP_BYTES_PER_ENTRY * memory.getEntryCount());
        heapBudget.reserveBytes((double) Double.BYTES * memory.getEntryCount());
        return suppliedPolicy != null
                ? MemoryExpansion.expandPolicy(memory, suppliedPolicy)
                : Policy.createInitial(memory, Seeds.createGenerator(seed));
    }

    /**
     * The start token is an input if {@code live.observations} lists it or the initial policy uses it, as a policy does
     * that was trained on a model with no observation before the first action. Likewise each {@code (start)_VALUE}
     * of the initial policy is a start input, unless it is listed as an observation.
     */
    private static Spaces createSpaces(LiveSettings liveSettings, List<String> policyStartNames) {
        NameIndex observations = toNameIndex(liveSettings.observations(), name -> !name.equals(Spaces.START));
        if (observations.isEmpty()) {
            throw InvalidInputException.ofSetting(
                    "live.observations must have at least 1 element other than %s.".formatted(Spaces.START));
        }
        boolean startObserved = !policyStartNames.contains(Spaces.START)
                && observations.size() == liveSettings.observations().size();
        List<String> startValues = policyStartNames.stream()
                .filter(name -> name.startsWith(Spaces.START_PREFIX) && observations.findIndex(name) < 0)
                .map(name -> name.substring(Spaces.START_PREFIX.length()))
                .toList();
        return new Spaces(observations, toNameIndex(liveSettings.actions(), _ -> true), startObserved)
                .withStartValues(startValues)
                .withAllowedActions(requireNonNullElse(liveSettings.allowedActions(), Map.of()));
    }

    /** A count is already deserialized as an index, and is not expanded. {@code filter} applies to listed names. */
    private static NameIndex toNameIndex(List<String> names, Predicate<String> filter) {
        return names instanceof NameIndex numberedNames
                ? numberedNames
                : NameIndex.of(names.stream().filter(filter).toList());
    }

    /** Returns the distinct input names of {@code policy} that begin with the start token, sorted. */
    private static List<String> listStartNames(PolicyDocument policy) {
        var probabilities = policy.probabilities();
        var controller = policy.controller();
        var window = policy.window();
        Stream<String> names = Stream.empty();
        if (probabilities != null) {
            names = probabilities.keySet().stream();
        } else if (controller != null) {
            names = controller.rules().stream().map(PolicyDocument.NodeRule::observation);
        } else if (window != null) {
            names = window.rules().stream().flatMap(rule -> rule.observations().stream());
        }
        return names.filter(name -> name.startsWith(Spaces.START))
                .distinct()
                .sorted()
                .toList();
    }

    private static @Nullable OutcomeTimeout resolveOutcomeTimeout(
            LiveSettings liveSettings, ObjectiveSense objectiveSense) {
        Double timeoutSeconds = liveSettings.outcomeSeconds();
        Double missingReward = liveSettings.missingReward();
        if (timeoutSeconds == null && missingReward == null) {
            return null;
        }
        if (timeoutSeconds == null || missingReward == null) {
            throw InvalidInputException.ofSetting(
                    "Set both or neither of live.outcomeSeconds (the timeout for a step's outcome) and"
                            + " live.missingReward (the step's reward if that timeout expires).");
        }
        return new OutcomeTimeout(
                (long) Math.ceil(1000 * timeoutSeconds), LiveConfig.toReward(objectiveSense, missingReward));
    }

    private static void rejectSimulationSettings(Settings settings, LiveConfig config) {
        if (settings.algorithm() != null && settings.algorithm() != Algorithm.JSJ) {
            throw InvalidInputException.ofSetting(
                    "algorithm must be jsj or omitted for a live session, not %s.".formatted(settings.algorithm()));
        }
        if (settings.steps() != null || settings.seconds() != null || settings.restarts() != null) {
            throw InvalidInputException.ofSetting(
                    "A live session has no restarts and runs until it is stopped; omit steps, seconds and restarts.");
        }
        if ((settings.objective() != null
                        && settings.objective() != config.getCriterion().objective())
                || (settings.discount() != null && settings.discount() != 1)) {
            throw InvalidInputException.ofSetting(
                    "The objective of a live session is total if live.episodic is true, and average otherwise; omit"
                            + " objective and discount.");
        }
    }
}
