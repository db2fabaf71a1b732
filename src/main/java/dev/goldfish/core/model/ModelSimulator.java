package dev.goldfish.core.model;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.random.AliasMethod;
import dev.goldfish.core.random.RandomBuffer;
import dev.goldfish.core.rollout.VectorLimits;

/** A vectorized simulator that samples a tabular model from its {@link SamplingTables}. */
final class ModelSimulator implements Simulator {
    /** A packed table of at most this length fits in the CPU caches and is not prefetched. */
    private static final int MAX_CACHED_TABLE_LENGTH = 1 << 20;

    private final Model model;
    private final SamplingTables tables;
    private final RandomBuffer randomBuffer;
    /** The state of each environment, as the offset of its segment in the packed table. */
    private final int[] stateOffsets;
    /** Start outcomes, sampled in batches so that their cache misses overlap. */
    private final long[] startOutcomes = new long[32];

    /** Stores prefetched values, so that the JIT compiler cannot eliminate the loads. */
    private final long[] prefetchBuffer;

    private int remainingStartCount;

    ModelSimulator(Model model, SamplingTables tables, int environmentCount, long seed) {
        this.model = model;
        this.tables = tables;
        this.randomBuffer = new RandomBuffer(seed);
        this.stateOffsets = VectorLimits.allocateVector(environmentCount);
        this.prefetchBuffer = new long[environmentCount];
    }

    @Override
    public boolean canTerminate() {
        return model.hasTerminalState();
    }

    @Override
    public int reset(int environmentIndex) {
        if (remainingStartCount == 0) {
            sampleStartOutcomes();
        }
        int signal = enterState(environmentIndex, startOutcomes[--remainingStartCount]);
        boolean isEmissionRow = !tables.hasJointOutcomes && model.getSpaces().isStartObserved();
        return isEmissionRow ? sampleObservation(signal, (int) randomBuffer.nextLong()) : signal;
    }

    private void sampleStartOutcomes() {
        int bufferOffset = randomBuffer.consumeValues(startOutcomes.length);
        for (remainingStartCount = 0; remainingStartCount < startOutcomes.length; remainingStartCount++) {
            int listIndex = AliasMethod.sampleListIndex(tables.packedTable, tables.startHandle, (int)
                    randomBuffer.getBuffer()[bufferOffset + remainingStartCount]);
            startOutcomes[remainingStartCount] = tables.packedTable[2 * listIndex];
        }
    }

    @Override
    public void step(int[] signals, long[] randomBits, double[] rewards) {
        if (VectorLimits.isShort(stateOffsets)) {
            for (int environmentIndex = 0; environmentIndex < stateOffsets.length; environmentIndex++) {
                signals[environmentIndex] = applyOutcome(
                        environmentIndex,
                        sampleListIndex(environmentIndex, signals[environmentIndex], randomBits[environmentIndex]),
                        rewards);
            }
        } else {
            stepLongVector(signals, randomBits, rewards);
        }
        if (!tables.hasJointOutcomes) {
            sampleObservations(signals);
        }
    }

    /** Uses two short loops, which hold their arrays in registers and overlap more cache misses than one long loop. */
    private void stepLongVector(int[] signals, long[] randomBits, double[] rewards) {
        if (tables.packedTable.length > MAX_CACHED_TABLE_LENGTH) {
            prefetchRows(signals);
        }
        for (int environmentIndex = 0;
                environmentIndex < VectorLimits.getBoundedLength(stateOffsets);
                environmentIndex++) {
            signals[environmentIndex] =
                    sampleListIndex(environmentIndex, signals[environmentIndex], randomBits[environmentIndex]);
        }
        for (int environmentIndex = 0;
                environmentIndex < VectorLimits.getBoundedLength(stateOffsets);
                environmentIndex++) {
            signals[environmentIndex] = applyOutcome(environmentIndex, signals[environmentIndex], rewards);
        }
    }

    /**
     * Loads the first and last element of each environment's row, in short loops so that cache misses overlap.
     */
    private void prefetchRows(int[] actions) {
        long[] table = tables.packedTable;
        for (int environmentIndex = 0;
                environmentIndex < VectorLimits.getBoundedLength(stateOffsets);
                environmentIndex++) {
            prefetchBuffer[environmentIndex] = table[stateOffsets[environmentIndex] + actions[environmentIndex]];
        }
        for (int environmentIndex = 0;
                environmentIndex < VectorLimits.getBoundedLength(stateOffsets);
                environmentIndex++) {
            int firstSlot = AliasMethod.getFirstSlot(prefetchBuffer[environmentIndex]);
            prefetchBuffer[environmentIndex] = table[firstSlot]
                    + table[firstSlot + 3 * AliasMethod.getOutcomeCount(prefetchBuffer[environmentIndex]) - 1];
        }
    }

    private int sampleListIndex(int environmentIndex, int action, long randomBits) {
        return AliasMethod.sampleListIndex(
                tables.packedTable, tables.packedTable[stateOffsets[environmentIndex] + action], (int) randomBits);
    }

    /** Stores the reward of the outcome at {@code listIndex}, enters its state and returns its signal. */
    private int applyOutcome(int environmentIndex, int listIndex, double[] rewards) {
        rewards[environmentIndex] = Double.longBitsToDouble(tables.packedTable[2 * listIndex + 1]);
        return enterState(environmentIndex, tables.packedTable[2 * listIndex]);
    }

    /** Sets the environment's state from a packed outcome, and returns the outcome's signal. */
    private int enterState(int environmentIndex, long outcome) {
        stateOffsets[environmentIndex] = (int) outcome;
        return (int) (outcome >> 32);
    }

    private void sampleObservations(int[] emissionRows) {
        int bufferOffset = randomBuffer.consumeValues(stateOffsets.length);
        long[] randomBits = randomBuffer.getBuffer();
        for (int environmentIndex = 0; environmentIndex < stateOffsets.length; environmentIndex++) {
            if (emissionRows[environmentIndex] != TERMINAL) {
                emissionRows[environmentIndex] = sampleObservation(
                        emissionRows[environmentIndex], (int) randomBits[bufferOffset + environmentIndex]);
            }
        }
    }

    private int sampleObservation(int emissionRow, int randomBits) {
        CsrMatrix emissions = model.getEmissions();
        return emissions.getColumn(tables.emissionAliasTable.sampleIndex(
                emissions.getRowStart(emissionRow), emissions.getRowLength(emissionRow), randomBits));
    }

    @Override
    public String getStateName(int environmentIndex) {
        return model.getStates().get(tables.findStateByOffset(stateOffsets[environmentIndex]));
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(stateOffsets);
        codec.serialize(startOutcomes);
        remainingStartCount = codec.serialize(remainingStartCount);
        randomBuffer.serialize(codec);
    }
}
