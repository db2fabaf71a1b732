package dev.goldfish.core.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DynamicsRules;
import dev.goldfish.core.formats.table.ErrorLocator;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.formats.table.ModelDimensions;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.formats.table.SummedRewardRules;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.StartObservations;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;

/** Reads the .pomdp format and the .mdp format, which omits {@code observations}. */
public final class TextModelReader {
    private static final String NO_LINE_BREAKS_MESSAGE =
            "The file has no line breaks. If it was sent with curl -d, which removes them, use --data-binary @FILE instead.";

    private final Tokenizer tokenizer;
    private final WarningCollector warnings;
    private final TextModelHeader header;
    private final ModelDimensions dimensions;
    private final CsrMatrix startDistribution;
    private final WildcardRules transitions;
    private final WildcardRules emissions;
    private final WildcardRules rewards;

    private TextModelReader(Tokenizer tokenizer, ParseBudget budget, WarningCollector warnings) throws IOException {
        this.tokenizer = tokenizer;
        this.warnings = warnings;
        header = new TextModelHeader(tokenizer, budget, warnings);
        dimensions = header.getDimensions();
        budget.getLimits()
                .checkEntryCount((double) dimensions.states().size()
                        * dimensions.actions().size());
        startDistribution = header.buildStartDistribution();
        transitions = new WildcardRules("T", dimensions.getTransitionDimensions(), ErrorLocator.BY_LINE_NUMBER, budget);
        emissions = header.isMdp()
                ? DynamicsRules.createIdentityEmissions(dimensions, budget)
                : new WildcardRules("O", dimensions.getEmissionDimensions(), ErrorLocator.BY_LINE_NUMBER, budget);
        rewards = new WildcardRules(
                "R",
                header.isMdp() ? dimensions.getTransitionDimensions() : dimensions.getRewardDimensions(),
                ErrorLocator.BY_LINE_NUMBER,
                budget);
    }

    public static Model readModel(
            InputStream input, ParseOptions options, ParseBudget budget, WarningCollector warnings) throws IOException {
        Directives directives = new Directives(budget.getLimits());
        LexerBuffer buffer = new LexerBuffer(
                new InputStreamReader(input, UTF_8), options.version().isAtLeast(FormatVersion.V2) ? directives : null);
        Tokenizer tokenizer = new Tokenizer(buffer);
        Model model;
        try {
            model = parseStatements(tokenizer, budget, warnings).buildModel(options.observeStart(), directives);
        } catch (InvalidInputException exception) {
            if (exception.getKind() == InvalidInputException.Kind.CONTENT && buffer.isSingleLine()) {
                throw InvalidInputException.ofContent(
                        NO_LINE_BREAKS_MESSAGE + " Parse error: " + exception.getMessage());
            }
            throw exception;
        }
        // Without line breaks, a comment includes all later statements, and the text before it may still be a valid
        // model.
        if (buffer.hasColonInComment() && buffer.isSingleLine()) {
            throw InvalidInputException.ofContent(
                    NO_LINE_BREAKS_MESSAGE + " A comment extends to the end of the file and contains statements.");
        }
        return model;
    }

    private static TextModelReader parseStatements(Tokenizer tokenizer, ParseBudget budget, WarningCollector warnings)
            throws IOException {
        try {
            return new TextModelReader(tokenizer, budget, warnings).parseTables();
        } catch (InvalidInputException exception) {
            tokenizer.checkTokenLengths();
            throw exception;
        }
    }

    private TextModelReader parseTables() throws IOException {
        ItemScanner actionScanner = new ItemScanner(dimensions.actions());
        ItemScanner stateScanner = new ItemScanner(dimensions.states());
        ItemScanner observationScanner = header.isMdp() ? stateScanner : new ItemScanner(dimensions.observations());
        TableStatementParser transitionParser = new TableStatementParser(
                "T", tokenizer, transitions, startDistribution, warnings, actionScanner, stateScanner, stateScanner);
        TableStatementParser emissionParser = new TableStatementParser(
                "O",
                tokenizer,
                emissions,
                startDistribution,
                warnings,
                actionScanner,
                stateScanner,
                observationScanner);
        TableStatementParser rewardParser = new TableStatementParser(
                "R",
                tokenizer,
                rewards,
                startDistribution,
                warnings,
                actionScanner,
                stateScanner,
                stateScanner,
                observationScanner);
        while (!tokenizer.isEndOfInput()) {
            if (!StatementSyntax.isTableStatementStart(tokenizer) || (tokenizer.matchesToken('O') && header.isMdp())) {
                throw createMisplacedTokenError();
            }
            TableStatementParser parser = tokenizer.matchesToken('T')
                    ? transitionParser
                    : tokenizer.matchesToken('O') ? emissionParser : rewardParser;
            parser.parseStatements();
        }
        return this;
    }

    private InvalidInputException createMisplacedTokenError() throws IOException {
        if (StatementSyntax.isTableStatementStart(tokenizer)) {
            return tokenizer.createError("there is an O statement, but \"observations:\" is missing from the header.");
        }
        return StatementSyntax.peekHeaderKeyword(tokenizer) != null
                ? tokenizer.createError(tokenizer.getTokenText()
                        + " is a header statement; move it before the first T, O or R statement.")
                : StatementSyntax.createUnexpectedTokenError(tokenizer);
    }

    private Model buildModel(boolean observeStart, Directives directives) {
        directives.parseComments();
        NameIndex states = directives.restoreNames("state", dimensions.states());
        Spaces spaces = new Spaces(
                header.isMdp() ? states : directives.restoreNames("observation", dimensions.observations()),
                directives.restoreNames("action", dimensions.actions()),
                observeStart || header.isMdp() || directives.isStartObserved());
        SummedRewardRules rewardFunction = new SummedRewardRules(List.of(rewards));
        Dynamics dynamics = new DynamicsRules(startDistribution, StartObservations.NONE, transitions, emissions)
                .build(rewardFunction, warnings);
        return new Model(states, spaces, header.getDiscount(), header.getObjectiveSense(), dynamics, rewardFunction);
    }
}
