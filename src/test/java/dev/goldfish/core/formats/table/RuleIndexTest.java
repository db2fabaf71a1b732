package dev.goldfish.core.formats.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Compares the sparse rule index with a dense table to which each rule is applied in order. */
class RuleIndexTest {
    private Random random;
    private int[] dimensionSizes;
    private double[][][] denseTable;
    private WildcardRules rules;

    private void initializeTables(long seed) {
        random = new Random(seed);
        int columnCount = 1 + random.nextInt(5);
        dimensionSizes = new int[] {1 + random.nextInt(3), columnCount, columnCount};
        denseTable = new double[dimensionSizes[0]][columnCount][columnCount];
        List<TableDimension> dimensions = IntStream.of(dimensionSizes)
                .mapToObj(size -> new TableDimension("item", NameIndex.ofNumbered(size)))
                .toList();
        rules = new WildcardRules("T", dimensions, ErrorLocator.BY_LINE_NUMBER, new ParseBudget(Limits.DEFAULT));
    }

    @Property(seed = "1", tries = 500)
    void lastMatchingRuleDeterminesValue(@ForAll long seed) {
        initializeTables(seed);
        for (int remainingCount = random.nextInt(20); remainingCount > 0; remainingCount--) {
            putRandomValueRule();
        }
        RuleIndex ruleIndex = new RuleIndex(rules);
        streamAllIndices()
                .forEach(indices -> assertThat(ruleIndex.getValue(indices))
                        .isEqualTo(denseTable[indices[0]][indices[1]][indices[2]]));
    }

    @Property(seed = "2", tries = 500)
    void resolvedRowHasNonZeroEntriesInColumnOrder(@ForAll long seed) {
        initializeTables(seed);
        CsrMatrix start = DynamicsRules.createUniformStart(dimensionSizes[2], rules.budget);
        for (int remainingCount = random.nextInt(20); remainingCount > 0; remainingCount--) {
            putRandomRule(start);
        }
        RuleIndex ruleIndex = new RuleIndex(rules);
        streamAllIndices().filter(indices -> indices[2] == 0).forEach(indices -> {
            double[] expected = denseTable[indices[0]][indices[1]];
            int[] expectedColumns = IntStream.range(0, dimensionSizes[2])
                    .filter(column -> expected[column] != 0)
                    .toArray();
            if (random.nextBoolean()) {
                ruleIndex.getValue(indices);
            }
            ruleIndex.selectRow(indices);
            assertThat(!ruleIndex.hasNoOverrides() || ruleIndex.getWrittenEntryCount() == expectedColumns.length)
                    .isTrue();
            assertThat((long) expectedColumns.length)
                    .isBetween(
                            ruleIndex.getWrittenEntryCount() - ruleIndex.countOverridingEntries(),
                            ruleIndex.getWrittenEntryCount());
            SparseRowBuffer row = ruleIndex.resolveRow(indices);
            assertThat(IntStream.range(0, row.size()).map(row::getColumn).toArray())
                    .isEqualTo(expectedColumns);
            assertThat(IntStream.range(0, row.size()).mapToDouble(row::getValue).toArray())
                    .isEqualTo(
                            Arrays.stream(expected).filter(value -> value != 0).toArray());
        });
    }

    /** Without this reuse, many rows that each override a wide fill rule would take time quadratic in the file size. */
    @Test
    void reusesResolvedRowIfOnlyOverriddenRulesDiffer() {
        TableDimension dimension = new TableDimension("item", NameIndex.ofNumbered(2));
        rules = new WildcardRules(
                "T", List.of(dimension, dimension), ErrorLocator.BY_LINE_NUMBER, new ParseBudget(Limits.DEFAULT));
        rules.putValue(new int[] {0, 0}, 1, 0);
        rules.putValue(new int[] {1, 1}, 1, 0);
        rules.putValue(new int[] {WildcardRules.WILDCARD, WildcardRules.WILDCARD}, 0.5, 0);
        RuleIndex ruleIndex = new RuleIndex(rules);
        ruleIndex.selectRow(new int[] {0, 0});
        ruleIndex.resolveRow(new int[] {0, 0}).clear();
        ruleIndex.selectRow(new int[] {1, 0});
        assertThat(ruleIndex.resolveRow(new int[] {1, 0}).size()).isZero();
    }

    private void putRandomRule(CsrMatrix start) {
        int[] rowPattern = createRandomPattern();
        rowPattern[2] = WildcardRules.WILDCARD;
        switch (random.nextInt(10)) {
            case 0 -> {
                rules.putDiagonal(rowPattern, 1, 0);
                overwriteDenseEntries(rowPattern, indices -> indices[1] == indices[2] ? 1 : 0);
            }
            case 1 -> {
                rules.putRowCopy(rowPattern, start, 0);
                overwriteDenseEntries(rowPattern, indices -> start.getValue(indices[2]));
            }
            default -> putRandomValueRule();
        }
    }

    private void putRandomValueRule() {
        int[] pattern = createRandomPattern();
        double value = random.nextInt(3) == 0 ? 0 : random.nextDouble();
        rules.putValue(pattern, value, 0);
        overwriteDenseEntries(pattern, indices -> value);
    }

    private int[] createRandomPattern() {
        return IntStream.of(dimensionSizes)
                .map(size -> random.nextInt(3) == 0 ? WildcardRules.WILDCARD : random.nextInt(size))
                .toArray();
    }

    private void overwriteDenseEntries(int[] pattern, ToDoubleFunction<int[]> value) {
        streamAllIndices()
                .filter(indices -> IntStream.range(0, 3)
                        .allMatch(i -> pattern[i] == WildcardRules.WILDCARD || pattern[i] == indices[i]))
                .forEach(indices -> denseTable[indices[0]][indices[1]][indices[2]] = value.applyAsDouble(indices));
    }

    private Stream<int[]> streamAllIndices() {
        int columnCount = dimensionSizes[2];
        return IntStream.range(0, dimensionSizes[0] * columnCount * columnCount).mapToObj(entry ->
                new int[] {entry / columnCount / columnCount, entry / columnCount % columnCount, entry % columnCount});
    }
}
