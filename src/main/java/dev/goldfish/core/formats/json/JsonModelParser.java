package dev.goldfish.core.formats.json;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DynamicsRules;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.formats.table.ModelDimensions;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.formats.table.SummedRewardRules;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.StartObservations;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the top-level fields of a JSON model, in any order, and builds the model from them. */
final class JsonModelParser {
    private static final NameIndex FIELD_NAMES = NameIndex.of(
            "states",
            "actions",
            "observations",
            "transitions",
            "emissions",
            "rewards",
            "costs",
            "combine",
            "discount",
            "start",
            "observeStart",
            "startObservations",
            "allowedActions");

    private final JsonInput input;
    private final ParseBudget budget;
    /** A separate budget for the tables that are buffered until the names can be resolved. */
    private final ParseBudget bufferBudget;

    private final Map<String, NameIndex> namesByField = new HashMap<>();
    private final Map<TableSchema, JsonTable> tables = new HashMap<>();
    private final Map<String, List<String>> allowedActions = new LinkedHashMap<>();
    private final Map<String, String> startObservationByState = new LinkedHashMap<>();
    private int allowedActionCount;
    private OverlapMode overlapMode = OverlapMode.REJECT;
    private double discount = 1;
    private JsonStartDistribution startDistribution = JsonStartDistribution.UNIFORM;
    private @Nullable Boolean observeStart;

    /** Reads to the model's closing brace. {@code input} must be at the opening brace. */
    JsonModelParser(JsonInput input, ParseBudget budget) {
        this.input = input;
        this.budget = budget;
        this.bufferBudget = new ParseBudget(budget.getLimits());
        FieldMatcher matcher = new FieldMatcher(input, FIELD_NAMES);
        for (int field = matcher.nextField(); field != FieldMatcher.END_OF_OBJECT; field = matcher.nextField()) {
            readField(FIELD_NAMES.get(field));
        }
    }

    private void readField(String field) {
        switch (field) {
            case "transitions" -> readTable(TableSchema.TRANSITIONS);
            case "emissions" -> readTable(TableSchema.EMISSIONS);
            case "rewards" -> readTable(TableSchema.REWARDS);
            case "costs" -> readTable(TableSchema.COSTS);
            case "combine" -> overlapMode = readOverlapMode();
            case "discount" -> discount = input.readDouble(true);
            case "start" -> startDistribution = JsonStartDistribution.read(input, bufferBudget);
            case "observeStart" -> observeStart = input.readBoolean();
            case "startObservations" -> readStartObservations();
            case "allowedActions" -> readAllowedActions();
            default -> namesByField.put(field, input.isNumber() ? readNumberedNames(field) : readNames(field));
        }
    }

    private void readTable(TableSchema schema) {
        tables.put(schema, JsonTable.read(schema, input, bufferBudget));
    }

    private OverlapMode readOverlapMode() {
        String mode = input.readString();
        input.requireToken(mode.equals("sum") || mode.equals("last"), "\"sum\" or \"last\"");
        return mode.equals("sum") ? OverlapMode.SUM : OverlapMode.LAST;
    }

    private NameIndex readNumberedNames(String field) {
        double count = input.readDouble(false);
        input.requireToken(count >= 1 && count == Math.rint(count), "a positive integer or a list of names");
        budget.getLimits().checkItemCount(count, field);
        return NameIndex.ofNumbered((int) count);
    }

    private NameIndex readNames(String field) {
        input.requireToken(input.isArray(), "a count or a list of names");
        NameCollector collector = new NameCollector(field, budget.getLimits());
        while (input.nextElement()) {
            collector.addName(input.readName(), input::createError);
        }
        NameIndex names = collector.build();
        if (names.isEmpty()) {
            throw input.createError("the list is empty; expected at least one name.");
        }
        return names;
    }

    private void readStartObservations() {
        input.requireToken(input.isObject(), "an object that maps start states to names");
        for (String state = input.nextKey(); state != null; state = input.nextKey()) {
            String value = input.readName();
            NameCollector.checkCharacters(value, input::createError);
            if (startObservationByState.put(state, value) != null) {
                throw input.createDuplicateKeyError();
            }
            budget.getLimits().checkItemCount(startObservationByState.size(), "states");
            budget.getLimits().heap().reserveString(state);
            budget.getLimits().heap().reserveString(value);
        }
    }

    private void readAllowedActions() {
        input.requireToken(input.isObject(), "an object that maps observations to lists of actions");
        for (String observation = input.nextKey(); observation != null; observation = input.nextKey()) {
            input.requireToken(input.isArray(), "a list of actions");
            List<String> actions = new ArrayList<>();
            while (input.nextElement()) {
                String action = input.readName();
                actions.add(action);
                budget.getLimits().checkPolicyEntryCount(++allowedActionCount);
                budget.getLimits().heap().reserveString(action);
            }
            budget.getLimits().heap().reserveString(observation);
            if (allowedActions.put(observation, actions) != null) {
                throw input.createDuplicateKeyError();
            }
            budget.getLimits().checkPolicyEntryCount(allowedActions.size());
        }
    }

    /** Builds the model. {@code options} can override the {@code observeStart} field. Call it only once. */
    Model buildModel(ParseOptions options, WarningCollector warnings) {
        boolean fullyObserved = !namesByField.containsKey("observations") && !tables.containsKey(TableSchema.EMISSIONS);
        ModelDimensions dimensions = new ModelDimensions(
                getNames("states"), getNames("actions"), getNames(fullyObserved ? "states" : "observations"));
        if (Boolean.TRUE.equals(observeStart) && !startObservationByState.isEmpty()) {
            throw InvalidInputException.ofContent(
                    "startObservations applies only if observeStart is false; remove one of the two.");
        }
        boolean defaultObserveStart = startObservationByState.isEmpty()
                && (fullyObserved || !getTable(TableSchema.EMISSIONS).hasActionDimension());
        boolean isStartObserved = options.observeStart() || (observeStart == null ? defaultObserveStart : observeStart);
        CsrMatrix start = startDistribution.toMatrix(dimensions.getStateDimension(), budget, warnings);
        StartObservations startObservations = isStartObserved || startObservationByState.isEmpty()
                ? StartObservations.NONE
                : resolveStartObservations(start, dimensions.getStateDimension());
        Spaces spaces = createSpaces(dimensions, isStartObserved, startObservations);
        WildcardRules transitions =
                getTable(TableSchema.TRANSITIONS).toRules(dimensions.getTransitionDimensions(), budget);
        WildcardRules emissions = fullyObserved
                ? DynamicsRules.createIdentityEmissions(dimensions, budget)
                : getTable(TableSchema.EMISSIONS).toRules(dimensions.getEmissionDimensions(), budget);
        ObjectiveSense sense = resolveObjectiveSense();
        SummedRewardRules rewards = new SummedRewardRules(overlapMode.toRewardRules(
                getTable(TableSchema.getRewardSchema(sense)), dimensions.getRewardDimensions(), budget));
        tables.clear(); // Releases the buffered tables before the matrices are allocated.
        DynamicsRules rules = new DynamicsRules(start, startObservations, transitions, emissions);
        if (spaces.hasForbiddenActions() && options.version().isAtLeast(FormatVersion.V2)) {
            DynamicsRules.RestrictedTables restricted = rules.buildRestricted(spaces, rewards, warnings);
            return new Model(dimensions.states(), spaces, discount, sense, restricted.dynamics(), restricted.rewards());
        }
        return new Model(dimensions.states(), spaces, discount, sense, rules.build(rewards, warnings), rewards);
    }

    private StartObservations resolveStartObservations(CsrMatrix start, TableDimension states) {
        for (String state : startObservationByState.keySet()) {
            if (states.itemNames().findIndex(state) < 0) {
                throw InvalidInputException.ofContent("startObservations: " + states.describeUnknownName(state));
            }
        }
        return StartObservations.of(start, state -> {
            String name = states.itemNames().get(state);
            return requireField(
                    startObservationByState.get(name), "startObservations." + name, "a name for every start state");
        });
    }

    private Spaces createSpaces(
            ModelDimensions dimensions, boolean isStartObserved, StartObservations startObservations) {
        NameIndex observations = dimensions.observations();
        NameIndex actions = dimensions.actions();
        List<String> startValues = startObservations.getValues();
        if (!allowedActions.isEmpty()) {
            budget.getLimits()
                    .checkPolicyEntryCount(((double) observations.size() + startValues.size()) * actions.size());
        }
        return new Spaces(observations, actions, isStartObserved)
                .withStartValues(startValues)
                .withAllowedActions(allowedActions);
    }

    private ObjectiveSense resolveObjectiveSense() {
        if (tables.containsKey(TableSchema.COSTS) && tables.containsKey(TableSchema.REWARDS)) {
            throw InvalidInputException.ofContent(
                    "The model has both rewards and costs; merge one table into the other with its values negated.");
        }
        return tables.containsKey(TableSchema.COSTS) ? ObjectiveSense.COST : ObjectiveSense.REWARD;
    }

    private NameIndex getNames(String field) {
        return requireField(namesByField.get(field), field, "a count or a list of names");
    }

    private JsonTable getTable(TableSchema schema) {
        return requireField(tables.get(schema), schema.name(), schema.describeSyntax());
    }

    private static <T> T requireField(@Nullable T value, String field, String expected) {
        if (value == null) {
            throw InvalidInputException.ofContent(
                    "The model field \"%s\" is missing; expected %s.".formatted(field, expected));
        }
        return value;
    }
}
