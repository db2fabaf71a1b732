package dev.goldfish.core.formats.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import org.junit.jupiter.api.Test;

class VisitedAgentStatesTest {
    @Test
    void includesUnvisitedRowOfInitialPolicyAndOmitsUnvisitedUniformRow() {
        Memoryless memory = new Memoryless(new Spaces(NameIndex.ofNumbered(3), NameIndex.ofNumbered(2), true));
        Policy policy = new Policy(memory, new double[] {0.5, 0.5, 0.9, 0.1, 0.5, 0.5});
        QValues qValues = new QValues(memory, new double[6], new long[] {1, 1, 0, 0, 0, 0});

        assertThat(VisitedAgentStates.findReachable(policy, qValues).stream()).containsExactly(0, 1);
    }
}
