package dev.goldfish.service.experiments;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.service.evaluations.PolicySource;
import dev.goldfish.service.platform.errors.JsonErrorMapper;
import dev.goldfish.service.platform.errors.RequestValidator;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Expands an experiment request into one validated session request per grid cell, without storing anything. */
final class GridExpander {
    /** Bounds the JSON of all cells, in characters, because they are in memory together here and in a response. */
    private static final int MAX_TOTAL_JSON_LENGTH = 4_000_000;

    private static final int MAX_QUOTED_SETTINGS_LENGTH = 300;

    /**
     * One cell of the grid.
     *
     * @param settings the cell's value of each grid setting
     * @param unusedSettings the settings removed from {@code requestJson}, each with the error that it caused
     * @param sessionRequest the request with defaults applied
     */
    record ExpandedCell(
            ObjectNode settings,
            SessionRequestJson requestJson,
            Map<String, InvalidInputException> unusedSettings,
            SessionRequest sessionRequest) {
        Objective getObjective() {
            return Objects.requireNonNull(sessionRequest.objective());
        }
    }

    private final SessionService sessionService;
    private final JsonMapper jsonMapper;
    private final RequestValidator validator;
    private final HeapAccount heapAccount;
    private final SessionRequest baseRequest;
    private final ParameterGrid grid;

    /** Ensures that all cells start from the same snapshot, even if the source session is still learning. */
    private final Map<PolicySource, PolicySource> resolvedPolicyCache = new HashMap<>();

    GridExpander(
            SessionService sessionService,
            JsonMapper jsonMapper,
            RequestValidator validator,
            HeapAccount heapAccount,
            ExperimentRequest request) {
        this.sessionService = sessionService;
        this.jsonMapper = jsonMapper;
        this.validator = validator;
        this.heapAccount = heapAccount;
        this.baseRequest = request.session();
        this.grid = request.resolveGrid();
    }

    List<ExpandedCell> expandGrid() {
        // The inline model and the initial policy may be large, so they are excluded from the per-cell JSON copies.
        SessionRequestJson baseJson =
                new SessionRequestJson(jsonMapper.valueToTree(baseRequest.withModelAndInitialPolicy(null, null)));
        List<ExpandedCell> cells = expandCells(baseJson);
        if (cells.stream().map(ExpandedCell::getObjective).distinct().count() > 1) {
            // Average reward is the only objective that every model defines and every algorithm supports.
            baseJson.fields().put("objective", Objective.AVERAGE.toString());
            cells = expandCells(baseJson);
        }
        rejectSettingsUnusedByAllCells(cells);
        return cells;
    }

    private List<ExpandedCell> expandCells(SessionRequestJson baseJson) {
        List<ExpandedCell> cells = new ArrayList<>();
        long totalJsonLength = 0;
        int baseJsonLength = baseJson.fields().toString().length();
        for (int cellIndex = 0; cellIndex < grid.countCells(); cellIndex++) {
            ObjectNode settings = grid.computeCellSettings(cellIndex);
            int jsonLength = baseJsonLength + settings.toString().length();
            totalJsonLength += jsonLength;
            if (totalJsonLength > MAX_TOTAL_JSON_LENGTH) {
                throw InvalidInputException.ofExceededLimit(
                        "The settings of all cells total at least",
                        (double) totalJsonLength,
                        "characters",
                        MAX_TOTAL_JSON_LENGTH,
                        "vary modelId or initialPolicy.sessionId instead of large inline values");
            }
            heapAccount.reserveBytes(Experiment.HEAP_BYTES_PER_JSON_CHARACTER * jsonLength);
            try {
                cells.add(expandCell(settings, baseJson.withSettings(settings)));
            } catch (InvalidInputException e) {
                throw settings.isEmpty()
                        ? e
                        : e.withLocation("In the cell "
                                + StringUtils.abbreviate(settings.toString(), MAX_QUOTED_SETTINGS_LENGTH));
            }
        }
        return cells;
    }

    /** Removes the settings that validation rejects as unused from {@code requestJson}, until the request is valid. */
    private ExpandedCell expandCell(ObjectNode settings, SessionRequestJson requestJson) {
        Map<String, InvalidInputException> unusedSettings = new LinkedHashMap<>();
        Algorithm algorithm = parseRequest(requestJson).algorithm();
        if (algorithm != null && !algorithm.usesSampling() && requestJson.hasSetting("steps")) {
            requestJson.removeSetting("steps");
            unusedSettings.put(
                    "steps",
                    InvalidInputException.ofSetting(
                            "steps is not used by algorithm %s; set seconds instead.".formatted(algorithm)));
        }
        while (true) {
            try {
                return new ExpandedCell(
                        settings, requestJson, unusedSettings, resolveRequest(parseRequest(requestJson)));
            } catch (InvalidInputException e) {
                if (e.getUnusedSettings().stream().noneMatch(requestJson::hasSetting)) {
                    throw e;
                }
                for (String setting : e.getUnusedSettings()) {
                    requestJson.removeSetting(setting);
                    unusedSettings.put(setting, e);
                }
            }
        }
    }

    private SessionRequest parseRequest(SessionRequestJson requestJson) {
        try {
            return jsonMapper.treeToValue(requestJson.fields(), SessionRequest.class);
        } catch (JacksonException e) {
            throw e.getCause() instanceof InvalidInputException cause
                    ? cause
                    : InvalidInputException.ofSetting(JsonErrorMapper.describeError(e));
        }
    }

    private SessionRequest resolveRequest(SessionRequest cellRequest) {
        if (cellRequest.live() != null) {
            throw InvalidInputException.ofSetting(
                    "live is not supported: an experiment requires a problem or a model to repeat its runs.");
        }
        validator.findViolation(cellRequest).ifPresent(violation -> {
            throw InvalidInputException.ofSetting(violation.formatMessage());
        });
        PolicySource initialPolicy =
                (grid.hasAxisForField("initialPolicy") ? cellRequest : baseRequest).initialPolicy();
        SessionRequest resolvedRequest = sessionService.resolveRequest(cellRequest.withModelAndInitialPolicy(
                (grid.hasAxisForField("model") ? cellRequest : baseRequest).model(),
                initialPolicy == null ? null : resolvedPolicyCache.getOrDefault(initialPolicy, initialPolicy)));
        if (initialPolicy != null) {
            resolvedPolicyCache.put(initialPolicy, Objects.requireNonNull(resolvedRequest.initialPolicy()));
        }
        return resolvedRequest;
    }

    /** Without this check, a misspelled setting would be removed from every cell and cause no error. */
    private static void rejectSettingsUnusedByAllCells(List<ExpandedCell> cells) {
        Map<String, InvalidInputException> errorsBySetting = new LinkedHashMap<>();
        cells.forEach(cell -> cell.unusedSettings().forEach(errorsBySetting::putIfAbsent));
        errorsBySetting.forEach((setting, error) -> {
            if (cells.stream().noneMatch(cell -> cell.requestJson().hasSetting(setting))) {
                // An error for several settings names only the first in its message, and another cell may use that one.
                boolean messageNamesSetting = error.getUnusedSettings().indexOf(setting) <= 0;
                String prefix = "No cell uses " + setting;
                throw messageNamesSetting
                        ? error.withLocation(prefix)
                        : InvalidInputException.ofSetting(prefix + "; check its spelling.");
            }
        });
    }
}
