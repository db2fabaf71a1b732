package dev.goldfish.core.problems;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.PaperSettings;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import java.util.Map;

/** A tabular problem of Williams and Singh (1998), with the settings of their experiment. */
record PublishedProblem(Model model, PaperSettings paperSettings) implements Problem {
    static final String CITATION_PREFIX = "Williams and Singh (1998), section ";

    /** The paper uses the same {@code minProbability} in all experiments. */
    static Map<String, Double> createHyperparameters(double learningRate, double decay, double cutoff) {
        return Map.of("learningRate", learningRate, "decay", decay, "minProbability", 0.02, "cutoff", cutoff);
    }

    @Override
    public PaperSettings getPaperSettings() {
        return paperSettings;
    }

    @Override
    public Spaces getSpaces() {
        return model.getSpaces();
    }

    @Override
    public Simulator createSimulator(int environmentCount, long seed) {
        return model.createSimulator(environmentCount, seed);
    }

    @Override
    public List<Model> getSubmodels() {
        return model.getSubmodels();
    }
}
