package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.BitSet;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PolicySnapshotTest {
    private static final Spaces SPACES = new Spaces(NameIndex.ofNumbered(3), NameIndex.ofNumbered(2), false);

    @Property(seed = "1", tries = 30)
    void serializationRoundTripIsLossless(
            @ForAll @IntRange(min = 1, max = 3) int memorySize, @ForAll boolean useController, @ForAll long seed) {
        PolicyMemory memory = memorySize == 1
                ? new Memoryless(SPACES)
                : useController
                        ? new FiniteStateController(SPACES, memorySize)
                        : new ObservationWindow(SPACES, memorySize);
        Random random = new Random(seed);
        Policy policy = Policy.fromWeights(
                memory, random.doubles(memory.getEntryCount()).toArray());
        QValues qValues = new QValues(
                memory,
                random.doubles(memory.getEntryCount()).toArray(),
                random.longs(memory.getEntryCount()).toArray());
        BitSet relevantAgentStates = seed % 2 == 0 ? null : new BitSet();
        if (relevantAgentStates != null) {
            relevantAgentStates.set(random.nextInt(memory.getAgentStateCount()));
        }
        PolicySnapshot expected = new PolicySnapshot(7, policy, qValues, ObjectiveSense.COST, relevantAgentStates);

        assertThat(PolicySnapshot.fromBytes(expected.toBytes(), SPACES, ObjectiveSense.COST))
                .usingRecursiveComparison()
                .withEqualsForType(BitSet::equals, BitSet.class)
                .isEqualTo(expected);
    }

    @Test
    void meanEntropyIncludesOnlyVisitedAgentStates() {
        PolicyMemory memory = new Memoryless(SPACES);
        Policy policy = new Policy(memory, new double[] {0.5, 0.5, 1, 0, 0.5, 0.5, 0.5, 0.5});
        QValues qValues = new QValues(memory, new double[8], new long[] {1, 0, 1, 0, 0, 0, 0, 0});

        assertThat(new PolicySnapshot(1, policy, qValues, ObjectiveSense.REWARD).computeMeanEntropy())
                .isEqualTo(0.5);
    }
}
