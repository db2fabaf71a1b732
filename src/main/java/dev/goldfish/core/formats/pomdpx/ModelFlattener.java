package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.formats.pomdpx.PomdpxVariable.VariableRole;
import dev.goldfish.core.formats.table.DynamicsRules;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.StartObservations;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds a tabular model from the variables and tables of a factored model. */
final class ModelFlattener {
    private final VariableDeclarations declarations;
    private final Map<PomdpxSection, List<UnresolvedTable>> tablesBySection;
    private final ParseBudget budget;
    private final WarningCollector warnings;
    private final JointVariable stateVariable;
    private final JointVariable actionVariable;

    ModelFlattener(
            VariableDeclarations declarations,
            Map<PomdpxSection, List<UnresolvedTable>> tablesBySection,
            ParseBudget budget,
            WarningCollector warnings) {
        this.declarations = declarations;
        this.tablesBySection = tablesBySection;
        this.budget = budget;
        this.warnings = warnings;
        this.stateVariable = new JointVariable(declarations.getByRole(VariableRole.STATE));
        this.actionVariable = new JointVariable(declarations.getByRole(VariableRole.ACTION));
    }

    /** The start is observed if {@code options} specifies it or the model has no {@code ObsVar}. */
    Model buildModel(double discount, ParseOptions options) {
        boolean observeStart = options.observeStart()
                || declarations.getByRole(VariableRole.OBSERVATION).isEmpty();
        CsrMatrix start = buildStartDistribution();
        StartObservations startObservations = !observeStart && options.version().isAtLeast(FormatVersion.V2)
                ? buildStartObservations(start)
                : StartObservations.NONE;
        Dynamics dynamics = buildDynamics(start, startObservations);
        FactoredRewards rewards = new FactoredRewards(resolveFactors(PomdpxSection.REWARDS), declarations);
        rewards.reserveBudget(dynamics, (int) actionVariable.getCardinality(), budget);
        HeapAccount heap = budget.getLimits().heap();
        Spaces spaces = new Spaces(
                        new JointVariable(declarations.getObservedVariables())
                                .createValueNames("observations", heap, warnings),
                        actionVariable.createValueNames("actions", heap, warnings),
                        observeStart)
                .withStartValues(startObservations.getValues());
        NameIndex states = stateVariable.createValueNames("states", heap, warnings);
        return new Model(states, spaces, discount, ObjectiveSense.REWARD, dynamics, rewards);
    }

    private Dynamics buildDynamics(CsrMatrix start, StartObservations startObservations) {
        FactorProduct transitions = createProduct(
                resolveFactors(PomdpxSection.TRANSITIONS),
                listStateActionVariables(VariableRole.STATE),
                declarations.getByRole(VariableRole.NEXT_STATE));
        // The emission factors can be as large as their product, so they are released before transitions are allocated.
        CsrMatrix emissions = buildEmissions(transitions.getEntryCount());
        return new Dynamics(start, startObservations, transitions.build(), emissions);
    }

    private CsrMatrix buildStartDistribution() {
        if (tablesBySection.containsKey(PomdpxSection.START)) {
            return createProduct(
                            resolveFactors(PomdpxSection.START), List.of(), declarations.getByRole(VariableRole.STATE))
                    .build();
        }
        if (declarations.getFullyObservedVariables().size()
                < declarations.getByRole(VariableRole.NEXT_STATE).size()) {
            warnings.addWarning("There is no <InitialStateBelief>, so the start is uniform.");
        }
        return DynamicsRules.createUniformStart((int) stateVariable.getCardinality(), budget);
    }

    private CsrMatrix buildEmissions(long transitionEntryCount) {
        List<Factor> factors = resolveFactors(PomdpxSection.EMISSIONS);
        boolean dependsOnAction = factors.stream().anyMatch(factor -> factor.dependsOn(VariableRole.ACTION));
        FactorProduct emissions = createProduct(
                factors,
                dependsOnAction
                        ? listStateActionVariables(VariableRole.NEXT_STATE)
                        : declarations.getByRole(VariableRole.NEXT_STATE),
                declarations.getObservedVariables());
        budget.getLimits().checkEntryCount((double) transitionEntryCount + (double) emissions.getEntryCount());
        return emissions.build();
    }

    private List<PomdpxVariable> listStateActionVariables(VariableRole stateRole) {
        return Stream.concat(
                        declarations.getByRole(stateRole).stream(),
                        declarations.getByRole(VariableRole.ACTION).stream())
                .toList();
    }

    private List<Factor> resolveFactors(PomdpxSection section) {
        return Factor.resolveFactors(section, tablesBySection.getOrDefault(section, List.of()), declarations, budget);
    }

    private FactorProduct createProduct(
            List<Factor> factors, List<PomdpxVariable> rowVariables, List<PomdpxVariable> columnVariables) {
        return new FactorProduct(
                factors,
                new JointVariable(rowVariables).createCounter(),
                new JointVariable(columnVariables),
                declarations.createAssignment(),
                budget,
                warnings);
    }

    /** Returns the joint value of the {@code fullyObs} variables in each start state. */
    private StartObservations buildStartObservations(CsrMatrix start) {
        JointVariable nextStateVariable = new JointVariable(declarations.getByRole(VariableRole.NEXT_STATE));
        JointVariable fullyObservedVariable = new JointVariable(declarations.getFullyObservedVariables());
        HeapAccount heap = budget.getLimits().heap();
        NameIndex values = fullyObservedVariable.createValueNames("start observations", heap, warnings);
        heap.reserveBytes(4.0 * start.getEntryCount());
        values.forEach(heap::reserveString); // Bounds the names of the start inputs.
        int[] assignment = declarations.createAssignment();
        return StartObservations.of(start, state -> {
            nextStateVariable.decodeIndex(state, assignment);
            return values.get(fullyObservedVariable.encodeIndex(assignment));
        });
    }
}
