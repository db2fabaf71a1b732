package dev.goldfish.core.formats.text;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.pomdp.IndexParser;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/**
 * Comments that state what the .pomdp format has no statement for. Other programs ignore them.
 *
 * <pre>{@code
 * # @goldfish observeStart=true
 * # @goldfish action 0 "reset"
 * }</pre>
 *
 * <p>The second form gives an item of a counted list its name, as a JSON string.
 */
final class Directives {
    static final String MARKER = "@goldfish";
    static final String OBSERVE_START = "# " + MARKER + " observeStart=true";

    /** The first line of an export under format version 1, which is equivalent to {@link #OBSERVE_START}. */
    static final String V1_OBSERVE_START_TEXT = "The start state is observed: upload this file with observeStart=true.";

    /** Admits the longest name with every character escaped. */
    static final int MAX_LENGTH = 7 * NameCollector.MAX_NAME_LENGTH;

    private static final int FORM_COUNT = 4;
    private static final Pattern OBSERVE_START_SYNTAX =
            Pattern.compile(MARKER + "\\h++observeStart\\h*+=\\h*+(true|false)\\h*+(#.*+)?");
    private static final Pattern NAME_SYNTAX = Pattern.compile(
            MARKER + "\\h++(state|action|observation)\\h++(\\d++)\\h++(\"(?:[^\"\\\\]|\\\\.)*+\")\\h*+(#.*+)?");
    private static final JsonFactory JSON_FACTORY =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private record DirectiveComment(int line, String text) {}

    private record NameDirective(int line, int index, String name) {}

    private final Limits limits;
    private final List<DirectiveComment> comments = new ArrayList<>();
    private final Map<String, List<NameDirective>> namesByLabel = new HashMap<>();
    private boolean observeStart;

    Directives(Limits limits) {
        this.limits = limits;
    }

    /** Returns the directive that names an item; {@code label} is "state", "action" or "observation". */
    static String formatName(String label, int index, String name) {
        StringWriter json = new StringWriter();
        try (JsonGenerator generator = JSON_FACTORY.createGenerator(ObjectWriteContext.empty(), json)) {
            generator.writeString(name);
        }
        return "# " + MARKER + " " + label + " " + index + " " + json;
    }

    /** Returns whether the comment text at {@code start}, in a buffer that ends with a line feed, is a directive. */
    static boolean isDirectiveAt(char[] text, int start) {
        return TokenBounds.matchesWordAt(text, start, MARKER)
                || TokenBounds.matchesWordAt(text, start, V1_OBSERVE_START_TEXT);
    }

    /** Buffers a directive without its {@code #}. Errors in the statements take precedence over errors in its syntax. */
    void addComment(int line, String text) {
        comments.add(new DirectiveComment(line, text));
        limits.checkItemCount(Math.ceilDiv(comments.size(), FORM_COUNT), "states, actions or observations");
        limits.heap().reserveString(text);
    }

    /** Parses the buffered directives. Call it at the end of the input, before the methods that return their content. */
    void parseComments() {
        comments.forEach(this::parseComment);
        comments.clear();
    }

    private void parseComment(DirectiveComment comment) {
        Matcher observeStartMatcher = OBSERVE_START_SYNTAX.matcher(comment.text());
        Matcher nameMatcher = NAME_SYNTAX.matcher(comment.text());
        if (comment.text().startsWith(V1_OBSERVE_START_TEXT)) {
            observeStart = true;
        } else if (observeStartMatcher.matches()) {
            observeStart = Boolean.parseBoolean(observeStartMatcher.group(1));
        } else if (nameMatcher.matches()) {
            try (JsonParser parser = JSON_FACTORY.createParser(ObjectReadContext.empty(), nameMatcher.group(3))) {
                parser.nextToken();
                namesByLabel
                        .computeIfAbsent(nameMatcher.group(1), _ -> new ArrayList<>())
                        .add(new NameDirective(
                                comment.line(), IndexParser.parseIndex(nameMatcher.group(2)), parser.getString()));
            } catch (JacksonException _) {
                throw createSyntaxError(comment);
            }
        } else {
            throw createSyntaxError(comment);
        }
    }

    private static InvalidInputException createSyntaxError(DirectiveComment comment) {
        return InvalidInputException.atLine(
                comment.line(),
                "%s is not a valid directive; expected observeStart=true, or state, action or observation with an index and a name in ASCII double quotes."
                        .formatted(MessageText.quoteText(comment.text())));
    }

    boolean isStartObserved() {
        return observeStart;
    }

    /** Returns the names that directives give to the items of {@code label}, or {@code declaredNames} if there are none. */
    NameIndex restoreNames(String label, NameIndex declaredNames) {
        List<NameDirective> directives = namesByLabel.get(label);
        if (directives == null) {
            return declaredNames;
        }
        if (!declaredNames.isNumbered() || declaredNames.size() != directives.size()) {
            throw InvalidInputException.atLine(
                    directives.getFirst().line(),
                    "%s directives name %s, so the header must be \"%ss: %s\"; correct or remove them."
                            .formatted(
                                    MARKER,
                                    MessageText.formatCount(directives.size(), label),
                                    label,
                                    directives.size()));
        }
        NameCollector collector = new NameCollector(label + "s", limits);
        for (int index = 0; index < directives.size(); index++) {
            NameDirective directive = directives.get(index);
            if (directive.index() != index) {
                throw InvalidInputException.atLine(
                        directive.line(),
                        "the %s index is %s; expected %s.".formatted(label, directive.index(), index));
            }
            collector.addName(directive.name(), message -> InvalidInputException.atLine(directive.line(), message));
        }
        return collector.build();
    }
}
