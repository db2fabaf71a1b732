package dev.goldfish.core.formats.pomdpx;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.NamePool;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.RunLengthQueue;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import javax.xml.stream.XMLStreamException;

/**
 * The entries of one {@code Parameter} element, buffered in primitive arrays because the variables may be declared
 * later in the file.
 */
final class ParameterEntries {
    /** The result of {@link #getNumberCount} for the keyword {@code uniform}. */
    static final long UNIFORM = -1;

    /** The result of {@link #getNumberCount} for the keyword {@code identity}. */
    static final long IDENTITY = -2;

    /** The name id of the token {@code -}. */
    static final int DASH = -2;

    private static final NameIndex ENTRY_ELEMENT = NameIndex.of("Entry");
    private static final NameIndex PROBABILITY_ENTRY_CHILDREN = NameIndex.of("Instance", "ProbTable");
    private static final NameIndex REWARD_ENTRY_CHILDREN = NameIndex.of("Instance", "ValueTable", "ProbTable");

    private final XmlInput input;
    private final boolean isProbabilityTable;
    private final NamePool namePool;
    private final ParseBudget budget;
    private final WarningCollector warnings;
    private final Set<String> visitedChildren = new HashSet<>();

    private final IntArrayList nameIds = new IntArrayList();
    private final RunLengthQueue numbers;
    // Indexed by entry.
    private final IntArrayList instanceEndOffsets = new IntArrayList();
    private final LongArrayList numberCounts = new LongArrayList();
    private final IntArrayList lines = new IntArrayList();

    ParameterEntries(
            XmlInput input,
            boolean isProbabilityTable,
            NamePool namePool,
            ParseBudget budget,
            WarningCollector warnings) {
        this.input = input;
        this.isProbabilityTable = isProbabilityTable;
        this.namePool = namePool;
        this.budget = budget;
        this.warnings = warnings;
        this.numbers = new RunLengthQueue(budget);
    }

    /** Reads to the end of the {@code Parameter} element. */
    void readEntries() throws XMLStreamException {
        while (input.nextChild(ENTRY_ELEMENT) != null) {
            budget.reserveRule();
            readEntry();
        }
    }

    private void readEntry() throws XMLStreamException {
        NameIndex allowedChildren = isProbabilityTable ? PROBABILITY_ENTRY_CHILDREN : REWARD_ENTRY_CHILDREN;
        visitedChildren.clear();
        String child;
        while ((child = input.nextUniqueChild(allowedChildren, visitedChildren)) != null) {
            if (child.equals("Instance")) {
                readInstance();
                continue;
            }
            if (!isProbabilityTable && child.equals("ProbTable")) {
                warnings.addWarning("line %s: a ProbTable in a Func was read as a ValueTable.", input.getLine());
            }
            readTable();
        }
        if (visitedChildren.size() != 2 || !visitedChildren.contains("Instance")) {
            throw input.createError("an Entry requires one Instance and one %s.".formatted(allowedChildren.get(1)));
        }
    }

    private void readInstance() throws XMLStreamException {
        int offset = nameIds.size();
        input.forEachToken(token -> {
            if (nameIds.size() - offset == WildcardRules.MAX_DIMENSION_COUNT) {
                throw input.createError(
                        "an Instance has more than %s values.".formatted(WildcardRules.MAX_DIMENSION_COUNT));
            }
            nameIds.add(token.equals("-") ? DASH : namePool.internName(token));
        });
        budget.getLimits().heap().reserveBytes(2.0 * Integer.BYTES * (nameIds.size() - offset));
        instanceEndOffsets.add(nameIds.size());
    }

    private void readTable() throws XMLStreamException {
        int entry = numberCounts.size();
        lines.add(input.getLine());
        numberCounts.add(0);
        input.forEachToken(token -> numberCounts.set(entry, parseTableToken(token, numberCounts.get(entry))));
    }

    /** Parses a number or a keyword, and returns the entry's updated number count. */
    private long parseTableToken(String token, long numberCount) {
        boolean isKeyword = isProbabilityTable && (token.equals("uniform") || token.equals("identity"));
        if (numberCount < 0 || (isKeyword && numberCount > 0)) {
            throw input.createError("uniform or identity must be the only token in its ProbTable.");
        }
        if (isKeyword) {
            return token.equals("uniform") ? UNIFORM : IDENTITY;
        }
        double number = DecimalParser.parseDouble(token);
        if (!DecimalParser.isInRange(number, isProbabilityTable)) {
            throw input.createError(DecimalParser.describeError(token, isProbabilityTable));
        }
        numbers.enqueueValue(number);
        return numberCount + 1;
    }

    int size() {
        return numberCounts.size();
    }

    /** Returns the line of the entry's {@code ProbTable} or {@code ValueTable}. */
    int getLine(int entry) {
        return lines.get(entry);
    }

    /** Returns each {@code Instance} token as a name id, {@link WildcardRules#WILDCARD} or {@link #DASH}. */
    int[] getInstance(int entry) {
        int startOffset = entry == 0 ? 0 : instanceEndOffsets.get(entry - 1);
        return Arrays.copyOfRange(nameIds.buffer, startOffset, instanceEndOffsets.get(entry));
    }

    NamePool getNamePool() {
        return namePool;
    }

    /** Returns the count of numbers in the entry's table, {@link #UNIFORM} or {@link #IDENTITY}. */
    long getNumberCount(int entry) {
        return numberCounts.get(entry);
    }

    /** Dequeues the next number. The numbers of all entries form one queue, in document order. */
    double nextNumber() {
        return numbers.dequeueValue();
    }
}
