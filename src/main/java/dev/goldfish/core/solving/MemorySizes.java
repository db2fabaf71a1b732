package dev.goldfish.core.solving;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.PolicyMemory;

/** The size of a policy memory: its node count or its window length. */
final class MemorySizes {
    private MemorySizes() {}

    static int getSize(PolicyMemory memory) {
        return memory instanceof ObservationWindow window ? window.getLength() : memory.getMemoryStateCount();
    }

    /** Estimates the entry count of the chain of a policy with full support, assuming every state is reachable. */
    static double estimateChainEntryCount(Model model, PolicyMemory memory) {
        double successorCount = memory instanceof FiniteStateController ? memory.getMemoryStateCount() : 1;
        return memory.getMemoryStateCount()
                * successorCount
                * model.getTransitions().getEntryCount();
    }

    /** Returns a memory of the same type with the given {@code size}. Size 1 is memoryless. */
    static PolicyMemory resizeMemory(PolicyMemory memory, int size) {
        if (size == getSize(memory)) {
            return memory;
        }
        if (size == 1) {
            return new Memoryless(memory.spaces());
        }
        return memory instanceof ObservationWindow
                ? new ObservationWindow(memory.spaces(), size)
                : new FiniteStateController(memory.spaces(), size);
    }
}
