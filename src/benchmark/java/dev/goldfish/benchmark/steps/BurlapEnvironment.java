package dev.goldfish.benchmark.steps;

import burlap.behavior.singleagent.learning.tdmethods.QLearning;
import burlap.mdp.core.action.Action;
import burlap.mdp.core.action.UniversalActionType;
import burlap.mdp.core.state.State;
import burlap.mdp.singleagent.SADomain;
import burlap.mdp.singleagent.environment.Environment;
import burlap.mdp.singleagent.environment.EnvironmentOutcome;
import burlap.statehashing.HashableState;
import dev.goldfish.benchmark.support.SingleEnvironment;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs BURLAP's tabular Q-learning on a model's observations, with learning rate 0.1 and the default epsilon of 0.1. To
 * minimize adapter overhead, the environment samples from alias tables, and observations and actions are preallocated
 * and compared by identity.
 */
final class BurlapEnvironment implements Environment {
    private static final double LEARNING_RATE = 0.1;

    /** BURLAP stores every step of an episode, so unbounded episodes would reduce its throughput. */
    private static final int MAX_EPISODE_LENGTH = 1000;

    private final Model model;
    private final SingleEnvironment environment;
    private final BurlapObservation[] observations;
    private final BurlapObservation terminalObservation = new BurlapObservation();
    private BurlapObservation currentObservation;

    BurlapEnvironment(Model model) {
        this.model = model;
        this.environment = new SingleEnvironment(model, 1);
        this.observations = Stream.generate(BurlapObservation::new)
                .limit(model.getSpaces().getInputCount())
                .toArray(BurlapObservation[]::new);
    }

    /**
     * Steps in an absorbing state inflate the throughput of any learner, so a model with such a state has its episodes
     * truncated at the effective horizon {@code 1 / (1 - discount)}.
     */
    static int computeMaxEpisodeLength(Model model) {
        boolean hasAbsorbingState =
                IntStream.range(0, model.getStates().size()).anyMatch(state -> isAbsorbing(model, state));
        return hasAbsorbingState
                ? (int) Math.min(MAX_EPISODE_LENGTH, Math.round(1 / (1 - model.getDiscount())))
                : MAX_EPISODE_LENGTH;
    }

    private static boolean isAbsorbing(Model model, int state) {
        CsrMatrix transitions = model.getTransitions();
        return IntStream.range(
                        transitions.getRowStart(model.getTransitionRow(state, 0)),
                        transitions.getRowStart(model.getTransitionRow(state + 1, 0)))
                .allMatch(entry -> transitions.getColumn(entry) == state);
    }

    void runQLearning(long stepCount) {
        SADomain domain = new SADomain();
        for (int action = 0; action < model.getSpaces().getActions().size(); action++) {
            domain.addActionType(new UniversalActionType(new BurlapAction(action)));
        }
        QLearning learner =
                new QLearning(domain, model.getDiscount(), state -> (BurlapObservation) state, 0, LEARNING_RATE);
        int maxEpisodeLength = computeMaxEpisodeLength(model);
        for (long remainingSteps = stepCount; remainingSteps > 0; remainingSteps -= learner.getLastNumSteps()) {
            resetEnvironment();
            learner.runLearningEpisode(this, (int) Math.min(maxEpisodeLength, remainingSteps));
        }
    }

    @Override
    public State currentObservation() {
        return currentObservation;
    }

    @Override
    public EnvironmentOutcome executeAction(Action action) {
        BurlapObservation previousObservation = currentObservation;
        int observationIndex = environment.step(((BurlapAction) action).index);
        currentObservation = observationIndex < 0 ? terminalObservation : observations[observationIndex];
        return new EnvironmentOutcome(
                previousObservation, action, currentObservation, environment.getLastReward(), isInTerminalState());
    }

    @Override
    public double lastReward() {
        return environment.getLastReward();
    }

    @Override
    public boolean isInTerminalState() {
        return currentObservation == terminalObservation;
    }

    @Override
    public void resetEnvironment() {
        currentObservation = observations[environment.reset()];
    }

    private static final class BurlapObservation implements State, HashableState {
        @Override
        public List<Object> variableKeys() {
            return List.of();
        }

        @Override
        public Object get(Object key) {
            throw new IllegalArgumentException("Unknown variable key " + key + "; an observation has no variables.");
        }

        @Override
        public State copy() {
            return this;
        }

        @Override
        public State s() {
            return this;
        }
    }

    private static final class BurlapAction implements Action {
        private final int index;

        BurlapAction(int index) {
            this.index = index;
        }

        @Override
        public String actionName() {
            return Integer.toString(index);
        }

        @Override
        public Action copy() {
            return this;
        }
    }
}
