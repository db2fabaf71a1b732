package dev.goldfish.core.formats.text;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.DynamicsRules;
import dev.goldfish.core.formats.table.ErrorLocator;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.StochasticMatrixBuilder;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.pomdp.IndexParser;
import dev.goldfish.core.pomdp.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The {@code start} statement. It may precede {@code states}, so its tokens are buffered and resolved later. */
final class StartStatement {
    private final int line;
    private final boolean isStateList;
    private final boolean isExclusion;
    private final List<String> tokens = new ArrayList<>();
    private final IntArrayList tokenLines = new IntArrayList();
    private final DoubleArrayList tokenValues = new DoubleArrayList();

    /** Parses the statement from the token after its keyword. */
    StartStatement(Tokenizer tokenizer, int line, Limits limits) throws IOException {
        this.line = line;
        this.isStateList = !tokenizer.matchesToken(':');
        this.isExclusion = tokenizer.matchesToken("exclude");
        tokenizer.skipToken();
        if (isStateList && !tokenizer.skipColon()) {
            throw InvalidInputException.atLine(line, "expected a colon after \"start include\" or \"start exclude\".");
        }
        for (; StatementSyntax.hasMoreOperands(tokenizer); tokenizer.skipToken()) {
            tokens.add(tokenizer.getTokenText());
            tokenLines.add(tokenizer.getLineNumber());
            tokenValues.add(tokenizer.peekNumber());
            limits.checkItemCount(tokens.size(), "states");
            limits.heap().reserveString(tokens.getLast());
        }
        if (tokens.isEmpty()) {
            throw InvalidInputException.atLine(
                    line, "start is empty; expected uniform, one probability per state, or a state.");
        }
    }

    CsrMatrix buildDistribution(TableDimension states, ParseBudget budget, WarningCollector warnings) {
        if (!isStateList && tokens.equals(List.of("uniform"))) {
            return DynamicsRules.createUniformStart(states.size(), budget);
        }
        WildcardRules rules = new WildcardRules("start", List.of(states), ErrorLocator.BY_LINE_NUMBER, budget);
        if (!isStateList && isProbabilityVector(states)) {
            putProbabilities(rules, states.size());
        } else {
            if (!isStateList && tokens.size() > 1) {
                warnings.addWarning(
                        "line %s: several states after \"start:\" were interpreted as \"start include:\".", line);
            }
            putUniformProbabilities(rules, states);
        }
        return StochasticMatrixBuilder.buildSingleRow(rules, warnings);
    }

    private boolean isProbabilityVector(TableDimension states) {
        String firstToken = tokens.getFirst();
        int index = IndexParser.parseIndex(firstToken);
        if (tokens.size() == 1 && index >= 0) {
            return states.size() == 1 && index == 1;
        }
        return states.itemNames().findIndex(firstToken) < 0
                ? "+-.0123456789".indexOf(firstToken.charAt(0)) >= 0
                : index >= 0;
    }

    private void putProbabilities(WildcardRules rules, int stateCount) {
        double[] probabilities = tokenValues.toArray();
        for (int i = 0; i < probabilities.length; i++) {
            if (!DecimalParser.isInRange(probabilities[i], true)) {
                throw InvalidInputException.atLine(
                        tokenLines.get(i), "the start probability " + DecimalParser.describeError(tokens.get(i), true));
            }
        }
        if (probabilities.length != stateCount) {
            throw InvalidInputException.atLine(
                    line,
                    "start needs %s and has %s; to list states, write \"start include:\"."
                            .formatted(MessageText.formatCount(stateCount, "number"), probabilities.length));
        }
        double fillValue = 0;
        for (int state = 0; state < stateCount; state++) {
            fillValue = rules.putRowValue(new int[] {state}, probabilities[state], true, fillValue, line);
        }
    }

    private void putUniformProbabilities(WildcardRules rules, TableDimension states) {
        BitSet support = new BitSet();
        for (int i = 0; i < tokens.size(); i++) {
            int index = IndexParser.parseIndex(tokens.get(i));
            int state = index >= 0 ? index : states.itemNames().findIndex(tokens.get(i));
            if (state < 0 || state >= states.size()) {
                throw InvalidInputException.atLine(tokenLines.get(i), states.describeUnknownName(tokens.get(i)));
            }
            support.set(state);
        }
        if (isExclusion) {
            support.flip(0, states.size());
        }
        if (support.isEmpty()) {
            throw InvalidInputException.atLine(line, "start excludes every state.");
        }
        double probability = 1.0 / support.cardinality();
        support.stream().forEach(state -> rules.putValue(new int[] {state}, probability, line));
    }
}
