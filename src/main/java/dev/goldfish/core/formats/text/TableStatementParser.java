package dev.goldfish.core.formats.text;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.pomdp.IndexParser;
import java.io.IOException;
import java.util.Arrays;

/**
 * Parses the statements of one table (T, O or R): leading indices, then a number, a row or a matrix for the omitted
 * dimensions.
 */
final class TableStatementParser {
    private static final int STATE_DIMENSION = 1;

    private final String keyword;
    private final Tokenizer tokenizer;
    private final WildcardRules rules;
    private final CsrMatrix startDistribution;
    private final WarningCollector warnings;
    private final TableDimension[] dimensions;
    private final ItemScanner[] scanners;
    private final boolean isProbabilityTable;
    private final SingleEntryParser singleEntryParser;
    private final int[] indices;
    private final int columnDimension;
    private int statementLine;

    /** {@code scanners} has at least one element per dimension of {@code rules}. */
    TableStatementParser(
            String keyword,
            Tokenizer tokenizer,
            WildcardRules rules,
            CsrMatrix startDistribution,
            WarningCollector warnings,
            ItemScanner... scanners) {
        this.keyword = keyword;
        this.tokenizer = tokenizer;
        this.rules = rules;
        this.startDistribution = startDistribution;
        this.warnings = warnings;
        this.dimensions = rules.getDimensions().toArray(TableDimension[]::new);
        this.scanners = scanners;
        this.isProbabilityTable = !keyword.equals("R");
        this.singleEntryParser =
                new SingleEntryParser(keyword.charAt(0), tokenizer.buffer, rules, scanners, isProbabilityTable);
        this.indices = new int[dimensions.length];
        this.columnDimension = dimensions.length - 1;
    }

    /**
     * Parses the statement at the current token. The fast path may also consume following statements with the same
     * keyword.
     */
    void parseStatements() throws IOException {
        statementLine = singleEntryParser.parseStatements();
        if (statementLine > 0) {
            rejectExtraNumbers(1);
        } else {
            parseStatement();
        }
    }

    private void parseStatement() throws IOException {
        statementLine = tokenizer.getLineNumber();
        tokenizer.skipToken();
        int specifiedCount = 0;
        for (; specifiedCount < indices.length && tokenizer.skipColon(); specifiedCount++) {
            indices[specifiedCount] = parseItemIndex(specifiedCount);
        }
        if (specifiedCount == indices.length) {
            parseSingleEntry();
        } else {
            parseOmittedDimensions(indices.length - specifiedCount);
        }
    }

    /** Parses the row, matrix or keyword that supplies the values of the last {@code omittedCount} dimensions. */
    private void parseOmittedDimensions(int omittedCount) throws IOException {
        Arrays.fill(indices, indices.length - omittedCount, indices.length, WildcardRules.WILDCARD);
        if (omittedCount > 2) {
            throw InvalidInputException.atLine(
                    statementLine, "R needs at least an action and a state, as in \"R: action : state : * : * 1\".");
        } else if (!isProbabilityTable || !tryParseFillKeyword(omittedCount)) {
            parseRows(omittedCount);
        }
    }

    private int parseItemIndex(int dimension) throws IOException {
        int itemIndex = tokenizer.consumeItem(scanners[dimension]);
        if (itemIndex == ItemScanner.UNKNOWN) {
            throw createUnknownItemError(dimensions[dimension]);
        }
        return itemIndex;
    }

    private InvalidInputException createUnknownItemError(TableDimension dimension) {
        if (tokenizer.isEndOfInput() || tokenizer.matchesToken(':')) {
            return tokenizer.createError(
                    "expected the %s or *, but found %s.".formatted(dimension.label(), tokenizer.describeToken()));
        }
        return tokenizer.createError(
                IndexParser.parseIndex(tokenizer.getTokenText()) >= 0
                        ? "there is no %s %s. Indices begin at 0, and the model has %s."
                                .formatted(
                                        dimension.label(),
                                        tokenizer.describeToken(),
                                        MessageText.formatCount(dimension.size(), dimension.label()))
                        : dimension.describeUnknownName(tokenizer.getTokenText()));
    }

    private void parseSingleEntry() throws IOException {
        if (tokenizer.skipColon()) {
            if (!isProbabilityTable
                    && dimensions.length == 3
                    && (!tokenizer.isNumber() || tokenizer.isNextTokenNumber())) {
                throw InvalidInputException.atLine(
                        statementLine, "R has a fourth field, but \"observations:\" is missing from the header.");
            }
            warnings.addWarning(
                    "line %s: the colon before the value was ignored; other programs may reject it.", statementLine);
        }
        rules.putValue(indices, parseNumber(1, 0), statementLine);
        rejectExtraNumbers(1);
    }

    private boolean tryParseFillKeyword(int omittedCount) throws IOException {
        boolean isTransitionTable = keyword.equals("T");
        boolean isStandardForm;
        if (tokenizer.matchesToken("uniform")) {
            isStandardForm = true;
            rules.putValue(indices, 1.0 / dimensions[columnDimension].size(), statementLine);
        } else if (tokenizer.matchesToken("reset") && isTransitionTable) {
            isStandardForm = omittedCount == 1;
            rules.putRowCopy(indices, startDistribution, statementLine);
        } else if (tokenizer.matchesToken("identity")) {
            if (dimensions[STATE_DIMENSION].size() != dimensions[columnDimension].size()) {
                throw InvalidInputException.atLine(
                        statementLine,
                        "identity needs as many observations as states, but the model has %s and %s."
                                .formatted(
                                        MessageText.formatCount(dimensions[columnDimension].size(), "observation"),
                                        MessageText.formatCount(dimensions[STATE_DIMENSION].size(), "state")));
            }
            isStandardForm = omittedCount == 2 && isTransitionTable;
            rules.putDiagonal(indices, STATE_DIMENSION, statementLine);
        } else {
            return false;
        }
        if (!isStandardForm) {
            warnings.addWarning(
                    "line %s: %s is not standard in this form of %s; other programs may reject it.",
                    statementLine, tokenizer.describeToken(), keyword);
        }
        tokenizer.skipToken();
        return true;
    }

    private void parseRows(int omittedCount) throws IOException {
        int columnCount = dimensions[columnDimension].size();
        int rowCount = omittedCount == 2 ? dimensions[columnDimension - 1].size() : 1;
        long expectedCount = (long) rowCount * columnCount;
        for (int row = 0; row < rowCount; row++) {
            if (omittedCount == 2) {
                indices[columnDimension - 1] = row;
            }
            int rowLine = tokenizer.getLineNumber();
            double fillValue = 0;
            for (indices[columnDimension] = 0; indices[columnDimension] < columnCount; indices[columnDimension]++) {
                fillValue = rules.putRowValue(
                        indices,
                        parseNumber(expectedCount, (long) row * columnCount + indices[columnDimension]),
                        isProbabilityTable,
                        fillValue,
                        rowLine);
            }
        }
        rejectExtraNumbers(expectedCount);
    }

    private double parseNumber(long expectedCount, long parsedCount) throws IOException {
        double number = tokenizer.consumeNumber(isProbabilityTable);
        if (Double.isNaN(number)) {
            throw StatementSyntax.hasMoreOperands(tokenizer)
                    ? createInvalidNumberError()
                    : createNumberCountError(expectedCount, parsedCount);
        }
        return number;
    }

    private InvalidInputException createInvalidNumberError() {
        String token = tokenizer.getTokenText();
        return tokenizer.createError(
                token.matches("(?i)uniform|identity|reset")
                        ? tokenizer.describeToken()
                                + " is not allowed here. The lower-case keywords uniform and identity replace a row or a matrix of T or O, and reset replaces a row of T."
                        : DecimalParser.describeError(token, isProbabilityTable));
    }

    private void rejectExtraNumbers(long expectedCount) throws IOException {
        long actualCount = expectedCount;
        for (; tokenizer.isNumber(); tokenizer.skipToken()) {
            actualCount++;
        }
        if (actualCount > expectedCount) {
            throw createNumberCountError(expectedCount, actualCount);
        }
    }

    private InvalidInputException createNumberCountError(long expectedCount, long actualCount) {
        return InvalidInputException.atLine(
                statementLine,
                "%s needs %s and has %s."
                        .formatted(keyword, MessageText.formatCount(expectedCount, "number"), actualCount));
    }
}
