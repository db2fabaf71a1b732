package dev.goldfish.core.formats.text;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.DynamicsRules;
import dev.goldfish.core.formats.table.ModelDimensions;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.pomdp.IndexParser;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the header: the statements, in any order, before the first T, O or R statement. */
final class TextModelHeader {
    private final Tokenizer tokenizer;
    private final ParseBudget budget;
    private final WarningCollector warnings;
    private final Map<String, Integer> lineByKeyword = new HashMap<>();
    private final Map<String, NameIndex> namesByKeyword = new HashMap<>();
    private double discount = 1;
    private ObjectiveSense objectiveSense = ObjectiveSense.REWARD;
    private @Nullable StartStatement startStatement;

    TextModelHeader(Tokenizer tokenizer, ParseBudget budget, WarningCollector warnings) throws IOException {
        this.tokenizer = tokenizer;
        this.budget = budget;
        this.warnings = warnings;
        for (String keyword = StatementSyntax.peekHeaderKeyword(tokenizer);
                keyword != null;
                keyword = StatementSyntax.peekHeaderKeyword(tokenizer)) {
            parseStatement(keyword);
        }
        if (!StatementSyntax.isStatementEnd(tokenizer)) {
            throw StatementSyntax.createUnexpectedTokenError(tokenizer);
        }
        if (!lineByKeyword.containsKey("discount")) {
            warnings.addWarning("\"discount:\" is missing; the discount defaults to 1.");
        }
        if (!lineByKeyword.containsKey("values")) {
            warnings.addWarning(
                    "\"values:\" is missing; it defaults to reward. Write \"values: cost\" to minimise the values.");
        }
    }

    private void parseStatement(String keyword) throws IOException {
        int line = tokenizer.getLineNumber();
        Integer previousLine = lineByKeyword.put(keyword, line);
        if (previousLine != null) {
            throw InvalidInputException.atLine(
                    line,
                    "%s is already declared on line %s; remove one of the two statements."
                            .formatted(keyword, previousLine));
        }
        tokenizer.skipToken();
        if (keyword.equals("start")) {
            startStatement = new StartStatement(tokenizer, line, budget.getLimits());
            return;
        }
        tokenizer.skipToken();
        if (!StatementSyntax.hasMoreOperands(tokenizer)) {
            throw InvalidInputException.atLine(line, keyword + " is empty.");
        }
        switch (keyword) {
            case "discount" -> parseDiscount();
            case "values" -> parseObjectiveSense();
            default -> namesByKeyword.put(keyword, tokenizer.isNumber() ? parseCount(keyword) : parseNames(keyword));
        }
    }

    private void parseDiscount() throws IOException {
        discount = tokenizer.peekNumber();
        if (!DecimalParser.isInRange(discount, true)) {
            throw tokenizer.createError("the discount " + DecimalParser.describeError(tokenizer.getTokenText(), true));
        }
        tokenizer.skipToken();
    }

    private void parseObjectiveSense() throws IOException {
        objectiveSense = switch (tokenizer.getTokenText()) {
            case "reward", "rewards" -> ObjectiveSense.REWARD;
            case "cost", "costs" -> ObjectiveSense.COST;
            default ->
                throw tokenizer.createError(
                        "values is %s; expected reward or cost, in lower case.".formatted(tokenizer.describeToken()));
        };
        if (!tokenizer.matchesToken(objectiveSense.toString())) {
            warnings.addWarning(
                    "line %s: \"values: %s\" was interpreted as \"values: %s\".",
                    tokenizer.getLineNumber(), tokenizer.getTokenText(), objectiveSense);
        }
        tokenizer.skipToken();
    }

    private NameIndex parseCount(String keyword) throws IOException {
        int line = tokenizer.getLineNumber();
        int count = IndexParser.parseIndex(tokenizer.getTokenText());
        if (count > 0) {
            budget.getLimits().checkItemCount(tokenizer.peekNumber(), keyword);
        }
        tokenizer.skipToken();
        if (count <= 0 || StatementSyntax.hasMoreOperands(tokenizer)) {
            throw createCountOrNamesError(keyword, line);
        }
        return NameIndex.ofNumbered(count);
    }

    private NameIndex parseNames(String keyword) throws IOException {
        NameCollector collector = new NameCollector(keyword, budget.getLimits());
        for (; StatementSyntax.hasMoreOperands(tokenizer); tokenizer.skipToken()) {
            if (tokenizer.isNumber()) {
                throw createCountOrNamesError(keyword, tokenizer.getLineNumber());
            }
            collector.addName(tokenizer.getTokenText(), tokenizer::createError);
        }
        return collector.build();
    }

    private static InvalidInputException createCountOrNamesError(String keyword, int line) {
        return InvalidInputException.atLine(
                line, keyword + " takes one count, or names that are not numbers. A count must be a positive integer.");
    }

    double getDiscount() {
        return discount;
    }

    ObjectiveSense getObjectiveSense() {
        return objectiveSense;
    }

    boolean isMdp() {
        return !namesByKeyword.containsKey("observations");
    }

    ModelDimensions getDimensions() {
        return new ModelDimensions(
                getRequiredNames("states"),
                getRequiredNames("actions"),
                getRequiredNames(isMdp() ? "states" : "observations"));
    }

    CsrMatrix buildStartDistribution() {
        return startStatement == null
                ? DynamicsRules.createUniformStart(getRequiredNames("states").size(), budget)
                : startStatement.buildDistribution(getDimensions().getStateDimension(), budget, warnings);
    }

    private NameIndex getRequiredNames(String keyword) {
        NameIndex names = namesByKeyword.get(keyword);
        if (names == null) {
            throw tokenizer.createError(
                    "\"%s:\" is missing; declare a count or names before the first T, O or R statement."
                            .formatted(keyword));
        }
        return names;
    }
}
