package dev.goldfish.service.live.streams;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;

/**
 * A small POMDP for a simulated client, with the exact value of any policy. It starts in state 0.
 *
 * @param transitions by action, state and next state. The remainder of a row whose sum is below 1 ends the episode
 * @param emissions by state and observation
 * @param rewards the mean reward by state and action
 * @param noise the standard deviation of the Gaussian noise of a reward
 * @param outageProbability the probability that action 0 is unavailable at a step
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays are never modified or compared.
record TabularLiveTask(
        double[][][] transitions, double[][] emissions, double[][] rewards, double noise, double outageProbability) {
    private static final int DOUBLING_COUNT = 24;

    static TabularLiveTask ofBandit(double... means) {
        double[][][] transitions = new double[means.length][][];
        Arrays.fill(transitions, new double[][] {{1}});
        return new TabularLiveTask(transitions, new double[][] {{1}}, new double[][] {means}, 0.5, 0);
    }

    /** Action 0 has reward 1 until the machine jams unobserved. Action 1 resets it and costs 20. */
    static TabularLiveTask ofJam(double jamProbability) {
        return new TabularLiveTask(
                new double[][][] {{{1 - jamProbability, jamProbability}, {0, 1}}, {{1, 0}, {1, 0}}},
                new double[][] {{1}, {1}},
                new double[][] {{1, -20}, {0, -20}},
                0,
                0);
    }

    /** Action 0 has a reward and wears the machine, which a noisy sensor shows. Action 1 repairs it. */
    static TabularLiveTask ofMaintenance() {
        return new TabularLiveTask(
                new double[][][] {{{0.75, 0.25, 0}, {0, 0.75, 0.25}, {0, 0, 1}}, {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}}},
                new double[][] {{0.9, 0.1}, {0.5, 0.5}, {0.1, 0.9}},
                new double[][] {{0.9, 0}, {0.5, 0}, {0.1, 0}},
                0.3,
                0);
    }

    /** An episode of about 5 steps in which action 1 costs 0.2 and leads to the hidden state with the higher reward. */
    static TabularLiveTask ofEpisodicInvestment() {
        return new TabularLiveTask(
                new double[][][] {{{0.8, 0}, {0.2, 0.6}}, {{0, 0.8}, {0, 0.8}}},
                new double[][] {{0.8, 0.2}, {0.2, 0.8}},
                new double[][] {{0, -0.2}, {1, -0.2}},
                0.3,
                0);
    }

    /** 1 episode in 100 enters a hidden state that only the expensive action 1 can end. */
    static TabularLiveTask ofEpisodicTrap() {
        return new TabularLiveTask(
                new double[][][] {{{0, 0.01}, {0, 1}}, {{0, 0}, {0, 0}}},
                new double[][] {{1}, {1}},
                new double[][] {{1, -20}, {-0.001, -20}},
                0,
                0);
    }

    TabularLiveTask withOutages(double probability) {
        return new TabularLiveTask(transitions, emissions, rewards, noise, probability);
    }

    boolean isEpisodic() {
        return Arrays.stream(transitions[0][0]).sum() < 0.999;
    }

    PolicyMemory createMemoryless() {
        return LiveFixture.createMemoryless(emissions[0].length, transitions.length);
    }

    /** Returns null if every action is available. */
    BitSet sampleAvailableActions(Random random) {
        return random.nextDouble() < outageProbability ? createOutageActions() : null;
    }

    private BitSet createOutageActions() {
        BitSet actions = new BitSet();
        actions.set(1, transitions.length);
        return actions;
    }

    /** Returns -1 for the remainder of {@code probabilities}. */
    static int sampleIndex(double[] probabilities, Random random) {
        double threshold = random.nextDouble();
        for (int index = 0; index < probabilities.length; index++) {
            threshold -= probabilities[index];
            if (threshold < 0) {
                return index;
            }
        }
        return -1;
    }

    /** Sums the rewards of 2^24 steps of the chain on (state, memory state), by repeated squaring. */
    double computeValue(Policy policy) {
        int size = emissions.length * policy.getMemory().getMemoryStateCount();
        double[][] chain = new double[size][size];
        double[] returns = new double[size];
        for (int from = 0; from < size; from++) {
            returns[from] = fillChainRow(policy, from % emissions.length, from / emissions.length, chain[from]);
        }
        for (int doubling = 0; doubling < DOUBLING_COUNT; doubling++) {
            double[][] squared = new double[size][size];
            double[] doubled = returns.clone();
            for (int from = 0; from < size; from++) {
                for (int via = 0; via < size; via++) {
                    doubled[from] += chain[from][via] * returns[via];
                    for (int to = 0; to < size; to++) {
                        squared[from][to] += chain[from][via] * chain[via][to];
                    }
                }
            }
            chain = squared;
            returns = doubled;
        }
        return isEpisodic() ? returns[0] : returns[0] / (1 << DOUBLING_COUNT);
    }

    /** Returns the expected reward. */
    private double fillChainRow(Policy policy, int state, int memoryState, double[] row) {
        PolicyMemory memory = policy.getMemory();
        double reward = 0;
        for (int observation = 0; observation < emissions[state].length; observation++) {
            int agentState = memory.toAgentState(memoryState, observation);
            for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
                int action = memory.getAction(jointAction);
                double outageActionProbability =
                        action == 0 ? 0 : policy.getSamplingProbability(agentState, jointAction, createOutageActions());
                double probability = emissions[state][observation]
                        * ((1 - outageProbability) * policy.getProbability(agentState, jointAction)
                                + outageProbability * outageActionProbability);
                reward += probability * rewards[state][action];
                int offset = memory.getNextMemoryState(agentState, jointAction) * emissions.length;
                for (int next = 0; next < emissions.length; next++) {
                    row[offset + next] += probability * transitions[action][state][next];
                }
            }
        }
        return reward;
    }
}
