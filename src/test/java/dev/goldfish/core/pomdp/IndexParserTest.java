package dev.goldfish.core.pomdp;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IndexParserTest {
    @ParameterizedTest
    @CsvSource({"0, 0", "007, 7", "2147483646, 2147483646", "2147483648, 2147483647", "99999999999999999999, 2147483647"
    })
    void parsesDigitsAndSaturatesAtMaxInt(String text, int expected) {
        assertThat(IndexParser.parseIndex(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "+1", "-1", "1.0", "1e3", " 1", "1 ", "1\0", "١", "99999999999999999999x"})
    void returnsMinusOneForNonDigits(String text) {
        assertThat(IndexParser.parseIndex(text)).isEqualTo(-1);
    }

    @Test
    void scanStopsWhenValueReachesBound() {
        long scanResult = IndexParser.scanDigits("T:12345 ".toCharArray(), 2, 100);
        assertThat(IndexParser.getEndOffset(scanResult)).isEqualTo(5);
        assertThat(IndexParser.getValue(scanResult)).isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "11, 11", "12, -1", "00, -1", "01, -1", "'', -1", "1x, -1", "4294967297, -1"})
    void numberedNameIndexAcceptsOnlyCanonicalIndicesInRange(String name, int expected) {
        assertThat(NameIndex.ofNumbered(12).findIndex(name)).isEqualTo(expected);
    }
}
