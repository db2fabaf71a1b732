package dev.goldfish.core.formats.pomdpx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.pomdp.NameIndex;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * A stream of XML elements and whitespace-separated tokens. It resolves no external resources and never buffers the
 * complete text of an element.
 */
final class XmlInput {
    private static final XMLInputFactory XML_FACTORY = createFactory();
    private static final int MAX_MARKUP_NAME_COUNT = 200;
    private static final int MAX_ATTRIBUTE_LENGTH = 10_000;

    private final EncodingMismatchDetector encodingMismatchDetector;
    private final XmlLimitStream limitStream;
    private final XMLStreamReader reader;
    private final int firstLine;
    private final Set<String> markupNames = new HashSet<>();
    private final StringBuilder tokenBuffer = new StringBuilder();

    XmlInput(XmlSource source) throws XMLStreamException, IOException {
        limitStream = new XmlLimitStream(source.inputStream());
        InputStream stream = new BufferedInputStream(limitStream);
        String encoding = source.hasUtf8Bom() ? UTF_8.name() : peekDeclaredEncoding(stream);
        // The JDK's decoder replaces a malformed byte; the parser's decoder would fail on it, even in a comment.
        reader = XML_FACTORY.createXMLStreamReader(new InputStreamReader(stream, Charset.forName(encoding)));
        firstLine = source.firstLine();
        encodingMismatchDetector = new EncodingMismatchDetector(encoding);
    }

    /** Reads the encoding from the XML declaration and restores the stream position. */
    private static String peekDeclaredEncoding(InputStream stream) throws XMLStreamException, IOException {
        stream.mark(Integer.MAX_VALUE);
        String encoding = XML_FACTORY.createXMLStreamReader(stream).getEncoding();
        stream.reset();
        stream.mark(0);
        return encoding;
    }

    /** Uses Woodstox because the JDK's parser buffers entire comments and prints some errors to standard error. */
    private static XMLInputFactory createFactory() {
        XMLInputFactory factory = new WstxInputFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, MAX_ATTRIBUTE_LENGTH);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTES_PER_ELEMENT, MAX_MARKUP_NAME_COUNT);
        return factory;
    }

    /** Limits the number of distinct names, because the parser interns them all, even in skipped elements. */
    private int nextEvent() throws XMLStreamException {
        int event = reader.next();
        if (event == START_ELEMENT) {
            limitStream.endProlog();
            markupNames.add(reader.getLocalName());
            for (int i = 0; i < reader.getAttributeCount(); i++) {
                markupNames.add(reader.getAttributeLocalName(i));
            }
        } else if (event == PROCESSING_INSTRUCTION) {
            markupNames.add(reader.getPITarget());
        }
        if (markupNames.size() > MAX_MARKUP_NAME_COUNT) {
            throw createError("the XML has more than %s different names of elements and attributes."
                    .formatted(MAX_MARKUP_NAME_COUNT));
        }
        return event;
    }

    int getLine() {
        return reader.getLocation().getLineNumber() + firstLine - 1;
    }

    InvalidInputException createError(String message) {
        return InvalidInputException.atLine(getLine(), message);
    }

    /** Returns a message if the tokens read so far indicate a UTF-8 file that declares another encoding. */
    Optional<String> getEncodingAdvice() {
        return encodingMismatchDetector.getAdvice();
    }

    /** Advances to the next child element and returns its name, or null at the end of the parent. */
    @Nullable
    String nextChild(NameIndex allowedNames) throws XMLStreamException {
        for (int event = nextEvent(); event != END_ELEMENT; event = nextEvent()) {
            if (event == START_ELEMENT) {
                String name = reader.getLocalName();
                if (allowedNames.findIndex(name) < 0) {
                    throw createError(new TableDimension("element", allowedNames).describeUnknownName(name));
                }
                return name;
            }
            if (event == DTD) {
                throw createError("a DOCTYPE is not allowed; remove it.");
            }
            if (isText(event) && !reader.getText().isBlank()) {
                throw createError("unexpected text %s; only child elements are allowed here."
                        .formatted(MessageText.quoteText(reader.getText().strip())));
            }
        }
        return null;
    }

    /** Like {@link #nextChild}, but adds the name to {@code visitedNames} and rejects a duplicate. */
    @Nullable
    String nextUniqueChild(NameIndex allowedNames, Set<String> visitedNames) throws XMLStreamException {
        String name = nextChild(allowedNames);
        if (name != null && !visitedNames.add(name)) {
            throw createError("duplicate element <%s>; remove one occurrence.".formatted(name));
        }
        return name;
    }

    @Nullable
    String getAttribute(String name) {
        String value = reader.getAttributeValue(null, name);
        return value == null ? null : value.strip();
    }

    String getRequiredAttribute(String name) {
        String value = getAttribute(name);
        if (value == null || value.isEmpty()) {
            throw createError("<%s> requires the attribute %s.".formatted(reader.getLocalName(), name));
        }
        return value;
    }

    /** Reads to the end of a text-only element and passes each token to {@code consumer}. */
    void forEachToken(Consumer<String> consumer) throws XMLStreamException {
        for (int event = nextEvent(); event != END_ELEMENT; event = nextEvent()) {
            if (event == START_ELEMENT) {
                throw createError(
                        "unexpected element <%s>; only text is allowed here.".formatted(reader.getLocalName()));
            }
            if (isText(event)) {
                tokenizeText(consumer);
            }
        }
        flushToken(consumer);
    }

    /** A token may span several text events, so an incomplete token remains in {@link #tokenBuffer}. */
    private void tokenizeText(Consumer<String> consumer) {
        char[] text = reader.getTextCharacters();
        for (int i = reader.getTextStart(), end = i + reader.getTextLength(); i < end; i++) {
            encodingMismatchDetector.inspectCharacter(tokenBuffer, text[i]);
            if (MessageText.isWhitespace(text[i])) {
                flushToken(consumer);
            } else if (tokenBuffer.append(text[i]).length() > NameCollector.MAX_NAME_LENGTH) {
                throw createError(MessageText.TOKEN_TOO_LONG_MESSAGE);
            }
        }
    }

    private void flushToken(Consumer<String> consumer) {
        if (!tokenBuffer.isEmpty()) {
            consumer.accept(tokenBuffer.toString());
            tokenBuffer.setLength(0);
        }
    }

    /** Reads a text-only element that must contain from 1 to {@code maxCount} tokens. */
    List<String> readTokens(int maxCount) throws XMLStreamException {
        String element = reader.getLocalName();
        List<String> tokens = new ArrayList<>();
        forEachToken(token -> {
            if (tokens.size() == maxCount) {
                throw createError(
                        "<%s> contains more than %s.".formatted(element, MessageText.formatCount(maxCount, "token")));
            }
            tokens.add(token);
        });
        if (tokens.isEmpty()) {
            throw createError("<%s> is empty.".formatted(element));
        }
        return tokens;
    }

    String readToken() throws XMLStreamException {
        return readTokens(1).getFirst();
    }

    void skipElement() throws XMLStreamException {
        for (int depth = 1; depth > 0; ) {
            int event = nextEvent();
            depth += event == START_ELEMENT ? 1 : event == END_ELEMENT ? -1 : 0;
        }
    }

    /** Consumes the input after the root element, so that the parser rejects trailing elements and text. */
    void readToEnd() throws XMLStreamException {
        while (reader.hasNext()) {
            nextEvent();
        }
    }

    private static boolean isText(int event) {
        return event == CHARACTERS || event == CDATA;
    }
}
