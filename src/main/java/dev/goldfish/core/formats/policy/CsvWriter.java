package dev.goldfish.core.formats.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 CSV. A {@link Number} is unquoted, null is an empty cell, and any other value is quoted text. */
public final class CsvWriter implements Closeable {
    public static final String MEDIA_TYPE = "text/csv;charset=UTF-8";

    /** Without a byte order mark, Excel decodes the file with the system's legacy code page. */
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private static final Pattern FORMULA_PREFIX = Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@－＝＋＠]");
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.NON_NUMERIC).get();

    private final CSVPrinter printer;

    public CsvWriter(OutputStream out, List<String> header) throws IOException {
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        writer.write(BYTE_ORDER_MARK);
        printer = FORMAT.print(writer);
        writeRow(header);
    }

    public void writeRow(@Nullable Object... cells) throws IOException {
        writeRow(Arrays.asList(cells));
    }

    public void writeRow(List<? extends @Nullable Object> cells) throws IOException {
        for (Object cell : cells) {
            printer.print(cell == null || cell instanceof Number ? cell : escapeFormula(cell.toString()));
        }
        printer.println();
    }

    /** Prevents CSV injection: a leading apostrophe stops a spreadsheet from evaluating the cell as a formula. */
    private static String escapeFormula(String cell) {
        return FORMULA_PREFIX.matcher(cell).lookingAt() ? "'" + cell : cell;
    }

    /** Flushes the output. Does not close the underlying stream. */
    @Override
    public void close() throws IOException {
        printer.flush();
    }
}
