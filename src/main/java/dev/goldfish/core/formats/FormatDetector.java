package dev.goldfish.core.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.pomdpx.XmlSource;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.regex.Pattern;

/** Buffers the first bytes of a file to detect its format, and rejects content that is clearly not a model. */
final class FormatDetector {
    private static final int PREFIX_LENGTH = 1 << 16;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";
    /** Spreadsheet headers, archive headers and UTF-16 text contain NUL bytes. PDF and RTF have textual signatures. */
    private static final Pattern BINARY_SIGNATURE = Pattern.compile("[^\\x00]{0,512}+\\x00|%PDF|\\{\\\\rtf");

    private static final Pattern HTML_SIGNATURE = Pattern.compile("(?i)<(!doctype )?html\\b");
    private static final Pattern FILE_NAME = Pattern.compile("(?i)[^\\n\\r:#<{]{1,500}\\.(pomdpx?|mdp|json|xml|txt)");

    /** A comment or top-level keyword, which begins no supported format, and later a module. */
    private static final Pattern PRISM_SIGNATURE = Pattern.compile(
            "(?s)(//|(pomdp|mdp|dtmc|ctmc|pta|popta|smg|nondeterministic|probabilistic|stochastic|const|formula|global"
                    + "|label|observable|rewards|init)|(?=module)).*?(endmodule|(?m:^)\\h*+module\\h++\\w)");

    private static final List<String> INVALID_PREFIXES = List.of("//", "/*", "```", "[", "\"");

    private final InputStream remainingInput;
    private final byte[] prefixBytes;
    /** {@link #prefixBytes} decoded as ISO-8859-1, so that character offsets equal byte offsets. */
    private final String prefixText;

    private final int offsetAfterBom;
    private final int offsetAfterWhitespace;

    FormatDetector(InputStream input) throws IOException {
        remainingInput = new FilterInputStream(input) {
            @Override
            public void close() {} // The caller closes the underlying stream.
        };
        prefixBytes = input.readNBytes(PREFIX_LENGTH);
        prefixText = new String(prefixBytes, ISO_8859_1);
        offsetAfterBom = prefixText.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        offsetAfterWhitespace = offsetAfterBom
                + (int) prefixText
                        .chars()
                        .skip(offsetAfterBom)
                        .takeWhile(Character::isWhitespace)
                        .count();
        rejectNonModelContent();
    }

    private void rejectNonModelContent() {
        if (offsetAfterWhitespace == prefixBytes.length && prefixBytes.length < PREFIX_LENGTH) {
            throw InvalidInputException.ofContent("The model is empty; send a file with curl --data-binary @FILE.");
        }
        if (BINARY_SIGNATURE.matcher(prefixText).lookingAt()) {
            throw InvalidInputException.ofContent(
                    "The file is not plain text: it may be UTF-16, a spreadsheet, a document or an archive. Extract it, or save it as UTF-8 text in the .pomdp, POMDPX or JSON format.");
        }
        if (FILE_NAME.matcher(prefixText).matches()) {
            throw InvalidInputException.ofContent(
                    "The content is a file name; expected a model. Prefix the name with @, as in curl --data-binary @FILE.");
        }
        if (beginsWith(HTML_SIGNATURE)) {
            throw InvalidInputException.ofContent(
                    "The content is an HTML page; expected a model. Download the raw file instead.");
        }
        if (beginsWith(PRISM_SIGNATURE)) {
            throw InvalidInputException.ofContent(
                    "The file is in the PRISM language, which is not supported. List its states, transitions and rewards in the .pomdp, POMDPX or JSON format.");
        }
        for (String invalidPrefix : INVALID_PREFIXES) {
            if (prefixText.startsWith(invalidPrefix, offsetAfterWhitespace)) {
                throw InvalidInputException.ofContent(
                        "The file begins with " + invalidPrefix
                                + "; expected { for JSON, < for POMDPX, or a statement or a # comment for .pomdp. Remove the comment, code fence, list or quotes around the model.");
            }
        }
    }

    private boolean beginsWith(Pattern signature) {
        return signature
                .matcher(prefixText)
                .region(offsetAfterWhitespace, prefixText.length())
                .lookingAt();
    }

    /** Returns the first character after the byte order mark and whitespace, or a space if the prefix has none. */
    char getFirstCharacter() {
        return offsetAfterWhitespace < prefixText.length() ? prefixText.charAt(offsetAfterWhitespace) : ' ';
    }

    /** Opens the file's content without the byte order mark. */
    InputStream openStream() {
        return openStreamAt(offsetAfterBom);
    }

    /** Opens the file's content without leading whitespace, which must not precede an XML declaration. */
    XmlSource toXmlSource() {
        int firstLine =
                (int) prefixText.substring(0, offsetAfterWhitespace + 1).lines().count();
        return new XmlSource(openStreamAt(offsetAfterWhitespace), firstLine, offsetAfterBom > 0);
    }

    private InputStream openStreamAt(int offset) {
        return new SequenceInputStream(
                new ByteArrayInputStream(prefixBytes, offset, prefixBytes.length - offset), remainingInput);
    }
}
