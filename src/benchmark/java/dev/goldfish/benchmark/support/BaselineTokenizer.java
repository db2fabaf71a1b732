package dev.goldfish.benchmark.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.io.UncheckedIOException;

/**
 * A lower bound on the cost of a model reader: splits the input into tokens, hashes the words and parses the numbers,
 * without validation.
 */
public final class BaselineTokenizer {
    private static final boolean[] IS_SEPARATOR = new boolean[256];

    static {
        " \t\r\n:,\"[]{}<>".chars().forEach(separator -> IS_SEPARATOR[separator] = true);
    }

    /** Prevents dead-code elimination by the JIT compiler. */
    public double checksum;

    public void tokenizeBytes(byte[] content) {
        double sum = 0;
        for (int offset = 0; offset < content.length; offset++) {
            int start = offset;
            while (offset < content.length && !IS_SEPARATOR[content[offset] & 0xFF]) {
                offset++;
            }
            if (offset > start) {
                sum += content[start] <= '9' ? parseNumber(content, start, offset) : hashToken(content, start, offset);
            }
        }
        checksum = sum;
    }

    /** Tokenizes with the JDK's {@link StreamTokenizer}, which allocates a string per word. */
    public void runStreamTokenizer(byte[] content) {
        StreamTokenizer tokenizer = new StreamTokenizer(
                new BufferedReader(new InputStreamReader(new ByteArrayInputStream(content), UTF_8)));
        tokenizer.ordinaryChar('/');
        try {
            while (tokenizer.nextToken() != StreamTokenizer.TT_EOF) {
                checksum += tokenizer.nval;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double parseNumber(byte[] content, int start, int end) {
        long significand = 0;
        long divisor = 1;
        boolean afterDecimalPoint = false;
        for (int offset = start; offset < end; offset++) {
            if (content[offset] >= '0') {
                significand = 10 * significand + (content[offset] - '0');
                divisor *= afterDecimalPoint ? 10 : 1;
            }
            afterDecimalPoint |= content[offset] == '.';
        }
        return (double) (content[start] == '-' ? -significand : significand) / (double) divisor;
    }

    private static int hashToken(byte[] content, int start, int end) {
        int hash = 0;
        for (int offset = start; offset < end; offset++) {
            hash = 31 * hash + content[offset];
        }
        return hash;
    }
}
