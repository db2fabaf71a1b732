package dev.goldfish.core.training;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;
import org.jspecify.annotations.Nullable;

/** The size of a policy's memory: a controller's node count or an observation window's length. 1 is memoryless. */
public record MemorySize(@Nullable Integer nodes, @Nullable Integer window) {
    public MemorySize {
        if ((nodes == null) == (window == null)) {
            throw InvalidInputException.ofSetting(
                    "memory requires exactly one of nodes and window, for example {\"nodes\": 2}.");
        }
        if (nodes != null && nodes < 1) {
            throw InvalidInputException.ofSetting("memory.nodes must be at least 1, not %d.".formatted(nodes));
        }
        if (window != null && window < 1) {
            throw InvalidInputException.ofSetting("memory.window must be at least 1, not %d.".formatted(window));
        }
    }

    /** Returns the size of {@code memory}, or null if it is memoryless. */
    public static @Nullable MemorySize of(PolicyMemory memory) {
        return switch (memory) {
            case FiniteStateController controller -> new MemorySize(controller.nodeCount(), null);
            case ObservationWindow window -> new MemorySize(null, window.getLength());
            case Memoryless _ -> null;
        };
    }

    /** Creates a memory of {@code requestedSize}. The default is the size of {@code initialPolicy}, or memoryless. */
    public static PolicyMemory resolveMemory(
            @Nullable MemorySize requestedSize, @Nullable Policy initialPolicy, Spaces spaces, Limits limits) {
        MemorySize size =
                requestedSize != null || initialPolicy == null ? requestedSize : of(initialPolicy.getMemory());
        if (size != null && size.nodes != null && size.nodes > 1) {
            return FiniteStateController.of(spaces, size.nodes, limits);
        }
        if (size != null && size.window != null && size.window > 1) {
            return ObservationWindow.of(spaces, size.window, limits);
        }
        return Memoryless.of(spaces, limits);
    }
}
