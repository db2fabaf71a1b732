package dev.goldfish.benchmark.http;

import static dev.goldfish.benchmark.http.BenchmarkRequests.createExperimentRequest;
import static dev.goldfish.benchmark.http.BenchmarkRequests.mergeToJson;
import static dev.goldfish.benchmark.http.BenchmarkRequests.postAndAwaitFinished;
import static dev.goldfish.benchmark.support.CoreTrainer.createJsjSettings;
import static dev.goldfish.benchmark.support.CoreTrainer.runTraining;
import static dev.goldfish.benchmark.support.MarkdownTable.formatDuration;
import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.measureMedianWallTime;

import dev.goldfish.benchmark.support.GeneratedFileFormat;
import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.benchmark.support.RingModelSpec;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.problems.BuiltInProblemType;
import dev.goldfish.core.solving.Baselines;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.MemorySize;
import dev.goldfish.core.training.Settings;
import dev.goldfish.core.training.Training;
import dev.goldfish.service.sessions.SessionClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import tools.jackson.databind.json.JsonMapper;

/** Compares the latency of each API operation with a single-threaded library call, on a small and a large input. */
public final class ApiOverheadBenchmark {
    private static final long STEP_COUNT = 1_000_000;
    private static final double MEASUREMENT_SECONDS = 0.3;
    private static final int SEED_COUNT = 8;
    private static final Settings JSJ_SETTINGS = createJsjSettings(STEP_COUNT, null);
    private static final Settings CONTROLLER_SETTINGS = createSettingsWithMemory(new MemorySize(2, null));
    private static final Settings WINDOW_SETTINGS = createSettingsWithMemory(new MemorySize(null, 2));

    private final ServiceUnderTest service;
    private final MarkdownTable table = new MarkdownTable(
            "Wall time per operation. A session includes %d steps and the evaluation of its result. Small: %s. Large: %s."
                    .formatted(STEP_COUNT, RingModelSpec.SMALL, RingModelSpec.LARGE),
            "operation",
            "small: library",
            "HTTP",
            "ratio",
            "large: library",
            "HTTP",
            "ratio");
    private int baselinesRequestCount;

    /** A problem and the request fields that reference it. */
    private record WorkloadInput(Problem problem, Map<String, Object> requestFields) {}

    /** Two forms of the same operation. {@code libraryCall} is null if the library has no equivalent. */
    private record ApiWorkload(Runnable libraryCall, Consumer<KeepAliveConnection> httpCall) {}

    public ApiOverheadBenchmark(ServiceUnderTest service) {
        this.service = service;
    }

    public void run() {
        List<WorkloadInput> models = List.of(uploadModel(RingModelSpec.SMALL), uploadModel(RingModelSpec.LARGE));
        for (Algorithm algorithm : Algorithm.values()) {
            Settings settings = algorithm.usesSampling()
                    ? Settings.of(algorithm, STEP_COUNT, 1)
                    : new Settings(algorithm, null, null, null, null, 1, null, null, 1L);
            reportSession(algorithm + (algorithm.usesSampling() ? "" : ", 1 restart"), models, settings);
        }
        reportSession("jsj, 2 nodes", models, CONTROLLER_SETTINGS);
        reportSession("jsj, window of 2", models, WINDOW_SETTINGS);
        reportSession(
                "jsj, queue of 3 and 30 servers", List.of(createQueueInput(3), createQueueInput(30)), JSJ_SETTINGS);
        reportSession(
                "jsj, matrix game",
                List.of(createBuiltInInput(BuiltInProblemType.MATRIX_GAME, Map.of())),
                JSJ_SETTINGS);
        reportOperation("evaluation", models, ApiOverheadBenchmark::createEvaluationWorkload);
        reportOperation("baselines, not cached", models, this::createBaselinesWorkload);
        reportOperation(
                "experiment of " + SEED_COUNT + " seeds", models, ApiOverheadBenchmark::createExperimentWorkload);
        reportOperation("export", models, ApiOverheadBenchmark::createExportWorkload);
        reportOperation("policy download, window of 2", models, this::createPolicyDownloadWorkload);
        reportOperation("list of 10 and 1,000 sessions", List.of(10, 1000), this::createSessionListWorkload);
    }

    private void reportSession(String name, List<WorkloadInput> inputs, Settings settings) {
        reportOperation(name, inputs, input -> createSessionWorkload(input, settings));
    }

    private <T> void reportOperation(String name, List<T> inputs, Function<T, ApiWorkload> workloadFactory) {
        List<Object> cells = new ArrayList<>(List.of(name));
        for (T input : inputs) {
            ApiWorkload workload = workloadFactory.apply(input);
            boolean hasLibraryCall = workload.libraryCall != null;
            double librarySeconds =
                    hasLibraryCall ? measureMedianWallTime(MEASUREMENT_SECONDS, workload.libraryCall) : Double.NaN;
            try (KeepAliveConnection connection = service.openConnection()) {
                double httpSeconds =
                        measureMedianWallTime(MEASUREMENT_SECONDS, () -> workload.httpCall.accept(connection));
                cells.add(hasLibraryCall ? formatDuration(librarySeconds) : "");
                cells.add(formatDuration(httpSeconds));
                cells.add(hasLibraryCall ? formatRatio(httpSeconds, librarySeconds) : "");
            }
        }
        table.printRow(cells.toArray());
    }

    private WorkloadInput uploadModel(RingModelSpec spec) {
        Model model = spec.generateModel();
        return new WorkloadInput(model, service.uploadModel(GeneratedFileFormat.POMDP.serializeModel(model)));
    }

    private static WorkloadInput createBuiltInInput(BuiltInProblemType problemType, Map<String, Object> parameters) {
        return new WorkloadInput(
                problemType.createProblem(parameters, Limits.DEFAULT),
                Map.of("problem", problemType, "problemParameters", parameters));
    }

    /** Uses three job types, and scales the service times to the total capacity of the published 3-server queue. */
    private static WorkloadInput createQueueInput(int serverCount) {
        List<List<Double>> serviceTimes = IntStream.range(0, serverCount)
                .mapToObj(server -> IntStream.range(0, 3)
                        .mapToObj(jobType -> (jobType == server % 3 ? 2.6 : 3.9) * serverCount / 3)
                        .toList())
                .toList();
        return createBuiltInInput(BuiltInProblemType.MULTI_SERVER_QUEUE, Map.of("serviceTimes", serviceTimes));
    }

    private static Settings createSettingsWithMemory(MemorySize memorySize) {
        return new Settings(null, null, null, STEP_COUNT, null, null, memorySize, null, 1L);
    }

    private static ApiWorkload createSessionWorkload(WorkloadInput input, Settings settings) {
        String request = mergeToJson(input.requestFields, settings);
        return new ApiWorkload(
                () -> runTraining(input.problem, settings).result(false),
                connection -> postAndAwaitFinished(connection, "/sessions", request));
    }

    private static ApiWorkload createEvaluationWorkload(WorkloadInput input) {
        Policy uniformPolicy = Policy.createUniform(new Memoryless(input.problem.getSpaces()));
        return new ApiWorkload(
                () -> PolicyEvaluator.evaluatePolicy(input.problem, uniformPolicy, input.problem.getDiscount(), 0),
                connection -> connection.post("/evaluations", mergeToJson(input.requestFields)));
    }

    /** Each request increases the discount by 1e-9, which forces a miss in the service's baseline cache. */
    private ApiWorkload createBaselinesWorkload(WorkloadInput input) {
        return new ApiWorkload(
                () -> Baselines.of(input.problem, input.problem.resolveCriterion(null, null)), connection -> {
                    double discount = input.problem.getDiscount() + 1e-9 * ++baselinesRequestCount;
                    connection.post("/baselines", mergeToJson(input.requestFields, Map.of("discount", discount)));
                });
    }

    private static ApiWorkload createExperimentWorkload(WorkloadInput input) {
        String request = createExperimentRequest(mergeToJson(input.requestFields, JSJ_SETTINGS), SEED_COUNT);
        return new ApiWorkload(
                () -> LongStream.rangeClosed(1, SEED_COUNT)
                        .forEach(seed -> runTraining(input.problem, JSJ_SETTINGS.withSeed(seed))
                                .result(false)),
                connection -> postAndAwaitFinished(connection, "/experiments", request));
    }

    private static ApiWorkload createExportWorkload(WorkloadInput input) {
        return new ApiWorkload(
                () -> GeneratedFileFormat.JSON.serializeModel((Model) input.problem),
                connection -> connection.get("/models/" + input.requestFields.get("modelId") + "/export"));
    }

    private ApiWorkload createPolicyDownloadWorkload(WorkloadInput input) {
        Training training = runTraining(input.problem, WINDOW_SETTINGS);
        Policy policy = training.getPolicy();
        QValues qValues = training.getQValues();
        String sessionId = new SessionClient(service.getClient())
                .runSession(mergeToJson(input.requestFields, WINDOW_SETTINGS))
                .getId();
        return new ApiWorkload(
                () -> JsonMapper.shared().writeValueAsBytes(PolicyDocument.of(policy, STEP_COUNT, qValues)),
                connection -> connection.get("/sessions/" + sessionId + "/policy"));
    }

    private ApiWorkload createSessionListWorkload(int sessionCount) {
        long existingCount =
                service.getClient().get("/sessions?limit=1").getJsonAt("/total").asLong();
        if (existingCount < sessionCount) {
            String sessionRequest = SessionClient.createGridWorldRequest(1000, 1);
            service.postAndAwaitFinished(
                    "/experiments", createExperimentRequest(sessionRequest, sessionCount - existingCount));
        }
        return new ApiWorkload(null, connection -> connection.get("/sessions?limit=" + sessionCount));
    }
}
