package dev.goldfish.service.experiments;

import dev.goldfish.core.formats.policy.CsvWriter;
import dev.goldfish.service.experiments.ExperimentResponse.ExperimentCellResponse;
import dev.goldfish.service.experiments.ExperimentResponse.ExperimentRunResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Exports an experiment as CSV. Every row starts with the cell index and one column per grid setting. */
final class ExperimentCsvExporter {
    private static final List<String> RUN_COLUMNS = List.of(
            "seed", "sessionId", "status", "stepsTaken", "value", "method", "standardError", "stopReason", "error");
    private static final List<String> STATISTICS_COLUMNS = List.of(
            "count", "median", "lowerQuartile", "upperQuartile", "mean", "standardError", "best", "bestSessionId");

    private ExperimentCsvExporter() {}

    static byte[] exportRuns(ExperimentResponse experiment) {
        return writeCsv(
                experiment,
                RUN_COLUMNS,
                cell -> cell.runs().stream()
                        .map(ExperimentCsvExporter::toRunFields)
                        .toList());
    }

    static byte[] exportCells(ExperimentResponse experiment) {
        return writeCsv(experiment, STATISTICS_COLUMNS, cell -> List.of(toStatisticsFields(cell.statistics())));
    }

    private static List<@Nullable Object> toRunFields(ExperimentRunResponse run) {
        return toNullableList(
                run.seed(),
                run.sessionId(),
                run.status(),
                run.steps(),
                run.value(),
                run.method(),
                run.standardError(),
                run.stopReason(),
                run.error());
    }

    private static List<@Nullable Object> toStatisticsFields(@Nullable CellStatistics statistics) {
        return statistics == null
                ? toNullableList(0, null, null, null, null, null, null, null)
                : toNullableList(
                        statistics.count(),
                        statistics.median(),
                        statistics.lowerQuartile(),
                        statistics.upperQuartile(),
                        statistics.mean(),
                        statistics.standardError(),
                        statistics.best(),
                        statistics.bestSessionId());
    }

    private static List<@Nullable Object> toNullableList(@Nullable Object... fields) {
        return Arrays.asList(fields);
    }

    /** {@code rowMapper} returns the values of {@code trailingColumns} for each row of a cell. */
    private static byte[] writeCsv(
            ExperimentResponse experiment,
            List<String> trailingColumns,
            Function<ExperimentCellResponse, List<List<@Nullable Object>>> rowMapper) {
        List<ExperimentCellResponse> cells = Objects.requireNonNull(experiment.cells());
        List<String> header = Stream.of(
                        List.of("cell"),
                        cells.getFirst().settings().propertyNames(),
                        List.of("leftOut", "objective", "values"),
                        trailingColumns)
                .flatMap(Collection::stream)
                .toList();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (CsvWriter writer = new CsvWriter(output, header)) {
            for (int cellIndex = 0; cellIndex < cells.size(); cellIndex++) {
                ExperimentCellResponse cell = cells.get(cellIndex);
                for (List<@Nullable Object> trailingFields : rowMapper.apply(cell)) {
                    List<@Nullable Object> row = new ArrayList<>(toNullableList(cellIndex));
                    cell.settings().forEach(setting -> row.add(toCsvField(setting)));
                    row.addAll(toNullableList(String.join(" ", cell.leftOut()), experiment.objective(), cell.values()));
                    row.addAll(trailingFields);
                    writer.writeRow(row);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return output.toByteArray();
    }

    private static @Nullable Object toCsvField(JsonNode setting) {
        return switch (setting.getNodeType()) {
            case NULL -> null;
            case NUMBER -> setting.numberValue();
            case STRING -> setting.stringValue();
            default -> setting.toString();
        };
    }
}
