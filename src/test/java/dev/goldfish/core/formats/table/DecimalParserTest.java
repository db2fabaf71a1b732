package dev.goldfish.core.formats.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalParserTest {
    @Property(seed = "3", tries = 2_000)
    void roundsRandomNumberLikeJdk(
            @ForAll long unscaledValue, @ForAll @IntRange(max = 63) int shift, @ForAll @IntRange(max = 20) int scale) {
        BigDecimal number = BigDecimal.valueOf(unscaledValue >> shift, scale);
        assertThat(DecimalParser.parseDouble(number.toPlainString()))
                .isEqualTo(Double.parseDouble(number.toPlainString()));
        assertThat(DecimalParser.parseDouble(number.toString())).isEqualTo(Double.parseDouble(number.toString()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-0",
                "+1.e0",
                ".5E+1",
                "1e-400",
                "1e400",
                "1e99999999999",
                "4.9e-324",
                "2.2250738585072012e-308",
                "9007199254740993",
                "9007199254740993.000000000000000000001",
                "000000000000000000001.5"
            })
    void roundsEdgeCaseLikeJdk(String text) {
        assertThat(Double.doubleToRawLongBits(DecimalParser.parseDouble(text)))
                .isEqualTo(Double.doubleToRawLongBits(Double.parseDouble(text)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "+", ".", "-.", "1e", "1e+", "e1", "1.2.3", "1f", "1e1d", "0x1p3", "NaN", "Infinity", "١"})
    void returnsNanForInvalidSyntax(String text) {
        assertThat(DecimalParser.parseDouble(text)).isNaN();
    }
}
