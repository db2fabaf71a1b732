package dev.goldfish.benchmark;

import dev.goldfish.benchmark.http.ApiOverheadBenchmark;
import dev.goldfish.benchmark.http.HttpLoadBenchmark;
import dev.goldfish.benchmark.http.ModelReaderBenchmark;
import dev.goldfish.benchmark.http.ParallelSpeedupBenchmark;
import dev.goldfish.benchmark.http.ServiceUnderTest;
import dev.goldfish.benchmark.http.SessionOverheadBenchmark;
import dev.goldfish.benchmark.http.StartupBenchmark;
import dev.goldfish.benchmark.quality.TimeToQualityBenchmark;
import dev.goldfish.benchmark.steps.StateCountScalingBenchmark;
import dev.goldfish.benchmark.steps.StepThroughputBenchmark;
import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.benchmark.support.Measurements;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the benchmark groups listed in the system property {@code benchmarks} (default: all) on the files listed in
 * {@code models}.
 */
public final class Benchmarks {
    private Benchmarks() {}

    @FunctionalInterface
    private interface BenchmarkGroup {
        void run() throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        List<BenchmarkModelFile> requestedFiles = readListProperty("models").stream()
                .map(Path::of)
                .map(BenchmarkModelFile::new)
                .toList();
        List<BenchmarkModelFile> modelFiles =
                requestedFiles.isEmpty() ? BenchmarkModelFile.createDefaultFiles() : requestedFiles;
        try (ServiceUnderTest service = new ServiceUnderTest()) {
            Map<String, BenchmarkGroup> groups = new LinkedHashMap<>();
            groups.put("steps", () -> StepThroughputBenchmark.run(modelFiles));
            groups.put("scale", StateCountScalingBenchmark::run);
            groups.put("quality", () -> TimeToQualityBenchmark.run(modelFiles));
            groups.put("startup", StartupBenchmark::run);
            groups.put("load", () -> new HttpLoadBenchmark(service).run());
            groups.put("sessions", () -> new SessionOverheadBenchmark(service).run(modelFiles));
            groups.put("cores", () -> new ParallelSpeedupBenchmark(service).run(modelFiles.getFirst()));
            groups.put("calls", () -> new ApiOverheadBenchmark(service).run());
            groups.put("readers", () -> new ModelReaderBenchmark(service).run(modelFiles));
            runGroups(groups, readListProperty("benchmarks"));
        }
    }

    private static void runGroups(Map<String, BenchmarkGroup> groups, List<String> selectedNames) throws Exception {
        if (!groups.keySet().containsAll(selectedNames)) {
            throw new IllegalArgumentException(
                    "-Dbenchmarks is %s; expected a subset of %s.".formatted(selectedNames, groups.keySet()));
        }
        System.out.printf(
                "Java %s on %s, %d cores, effort %s%n",
                Runtime.version(),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                Measurements.DURATION_MULTIPLIER);
        for (String name : selectedNames.isEmpty() ? groups.keySet() : selectedNames) {
            System.out.printf("%n## %s%n", name);
            long startNanos = System.nanoTime();
            groups.get(name).run();
            System.out.printf("%n(%s took %.0f s)%n", name, Measurements.getElapsedSeconds(startNanos));
        }
    }

    private static List<String> readListProperty(String name) {
        return Stream.of(System.getProperty(name, "").split(","))
                .filter(item -> !item.isBlank())
                .toList();
    }
}
