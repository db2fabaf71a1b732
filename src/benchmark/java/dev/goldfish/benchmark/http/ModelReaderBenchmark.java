package dev.goldfish.benchmark.http;

import static dev.goldfish.benchmark.support.MarkdownTable.formatDuration;
import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.getThreadAllocatedBytes;
import static dev.goldfish.benchmark.support.Measurements.measureMedianCpuTime;
import static dev.goldfish.benchmark.support.Measurements.measureMedianWallTime;

import dev.goldfish.benchmark.support.BaselineTokenizer;
import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.benchmark.support.GeneratedFileFormat;
import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.benchmark.support.RingModelSpec;
import dev.goldfish.core.model.Model;
import java.util.List;

/** Measures each model reader relative to {@link BaselineTokenizer}, at 10 times the input size, and as an upload. */
public final class ModelReaderBenchmark {
    private static final int SMALL_STATE_COUNT = 10_000;
    private static final int ROUND_COUNT = 4;

    private final ServiceUnderTest service;
    private final MarkdownTable table = new MarkdownTable(
            "CPU time of parsing from memory after warm-up, and wall time of POST /models. Growth is relative to the previous row.",
            "file",
            "MB",
            "parse",
            "baseline tokenizer",
            "parse / baseline tokenizer (target: at most 3x)",
            "parse / StreamTokenizer",
            "MB allocated",
            "time growth",
            "allocation growth",
            "upload");

    /** The content of one file and its minimum times over all rounds. */
    private static final class ReaderMeasurement {
        final String name;
        final byte[] content;
        final BaselineTokenizer tokenizer = new BaselineTokenizer();
        double parseSeconds = Double.POSITIVE_INFINITY;
        double tokenizeSeconds = Double.POSITIVE_INFINITY;
        double allocatedBytes;

        ReaderMeasurement(String name, byte[] content) {
            this.name = name;
            this.content = content;
        }

        static ReaderMeasurement of(GeneratedFileFormat format, Model model) {
            return new ReaderMeasurement(
                    format + ", " + model.getStates().size() + " states", format.serializeModel(model));
        }

        void measureRound() {
            parseSeconds =
                    Math.min(parseSeconds, measureMedianCpuTime(0.3, () -> BenchmarkModelFile.parseModel(content)));
            tokenizeSeconds =
                    Math.min(tokenizeSeconds, measureMedianCpuTime(0.1, () -> tokenizer.tokenizeBytes(content)));
            long allocatedBytesBefore = getThreadAllocatedBytes();
            BenchmarkModelFile.parseModel(content);
            allocatedBytes = (double) (getThreadAllocatedBytes() - allocatedBytesBefore);
        }
    }

    public ModelReaderBenchmark(ServiceUnderTest service) {
        this.service = service;
    }

    public void run(List<BenchmarkModelFile> modelFiles) {
        Model smallModel = new RingModelSpec(SMALL_STATE_COUNT, 30, 2, 1000).generateModel();
        Model largeModel = new RingModelSpec(10 * SMALL_STATE_COUNT, 30, 2, 1000).generateModel();
        for (GeneratedFileFormat format : GeneratedFileFormat.values()) {
            ReaderMeasurement small = ReaderMeasurement.of(format, smallModel);
            ReaderMeasurement large = ReaderMeasurement.of(format, largeModel);
            measureInterleaved(List.of(small, large));
            reportMeasurement(small, null);
            reportMeasurement(large, small);
        }
        List<ReaderMeasurement> measurements = modelFiles.stream()
                .map(modelFile -> new ReaderMeasurement(modelFile.getFileName(), modelFile.readBytes()))
                .toList();
        measureInterleaved(measurements);
        measurements.forEach(measurement -> reportMeasurement(measurement, null));
    }

    /** Runs several rounds, because JIT warm-up or page faults after heap growth can multiply the time of one round. */
    private static void measureInterleaved(List<ReaderMeasurement> measurements) {
        for (int round = 0; round < ROUND_COUNT; round++) {
            measurements.forEach(ReaderMeasurement::measureRound);
        }
    }

    /** The growth columns are relative to {@code reference}, and empty if it is null. */
    private void reportMeasurement(ReaderMeasurement measurement, ReaderMeasurement reference) {
        double streamTokenizerSeconds =
                measureMedianCpuTime(0.2, () -> measurement.tokenizer.runStreamTokenizer(measurement.content));
        table.printRow(
                measurement.name,
                measurement.content.length / 1e6,
                formatDuration(measurement.parseSeconds),
                formatDuration(measurement.tokenizeSeconds),
                formatRatio(measurement.parseSeconds, measurement.tokenizeSeconds),
                formatRatio(measurement.parseSeconds, streamTokenizerSeconds),
                measurement.allocatedBytes / 1e6,
                reference == null ? "" : formatRatio(measurement.parseSeconds, reference.parseSeconds),
                reference == null ? "" : formatRatio(measurement.allocatedBytes, reference.allocatedBytes),
                formatDuration(measureUploadTime(measurement.content)));
    }

    private double measureUploadTime(byte[] content) {
        try (KeepAliveConnection connection = service.openConnection()) {
            return measureMedianWallTime(0.5, () -> connection.sendRequest("POST", "/models", content));
        }
    }
}
