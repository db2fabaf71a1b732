package dev.goldfish.benchmark.support;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a Markdown table to standard output, row by row. Doubles are rounded to three significant digits. */
public final class MarkdownTable {
    /** Prints the caption and the header row. */
    public MarkdownTable(String caption, String... columnNames) {
        System.out.printf("%n%s%n%n", caption);
        printRow((Object[]) columnNames);
        System.out.println("|---".repeat(columnNames.length) + "|");
    }

    public void printRow(Object... cells) {
        System.out.println(Stream.of(cells)
                .map(cell -> cell instanceof Double number ? formatNumber(number) : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |")));
    }

    public static String formatRatio(double numerator, double denominator) {
        return formatNumber(numerator / denominator) + "x";
    }

    public static String formatDuration(double seconds) {
        return seconds < 1 ? formatNumber(1000 * seconds) + " ms" : formatNumber(seconds) + " s";
    }

    private static String formatNumber(double number) {
        return Double.isFinite(number)
                ? new BigDecimal(number, new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                : "-";
    }
}
