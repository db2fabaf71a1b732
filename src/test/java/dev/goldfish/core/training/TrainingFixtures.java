package dev.goldfish.core.training;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.problems.BuiltInProblemType;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Creates and runs trainings. {@code settingsJson} is the members of a JSON object, written with single quotes. */
final class TrainingFixtures {
    private TrainingFixtures() {}

    static Problem createBuiltInProblem(String name) {
        return BuiltInProblemType.fromName(name).createProblem(Map.of(), Limits.DEFAULT);
    }

    static Settings parseSettings(String settingsJson) {
        return JsonMapper.shared().readValue("{" + settingsJson.replace('\'', '"') + "}", Settings.class);
    }

    static Training createTraining(Problem problem, String settingsJson) {
        return new Training(problem, parseSettings(settingsJson), null, Limits.DEFAULT, Crew.ALONE);
    }

    static TrainingContext createContext(Problem problem, Training training) {
        return new TrainingContext(
                problem,
                training.getCriterion(),
                training.getMemory(),
                null,
                training.getSettings().seed(),
                Limits.DEFAULT,
                Crew.ALONE);
    }

    static Training runToCompletion(Training training) {
        training.advance(Long.MAX_VALUE);
        return training;
    }

    /** Runs to completion, and restores a new training from a checkpoint after every {@code workPerCheckpoint}. */
    static Training runWithCheckpoints(Problem problem, String settingsJson, long workPerCheckpoint) {
        Training training = createTraining(problem, settingsJson);
        while (training.advance(workPerCheckpoint)) {
            byte[] checkpoint = training.saveCheckpoint();
            training = createTraining(problem, settingsJson);
            training.restoreCheckpoint(checkpoint);
        }
        return training;
    }

    static TrainingResult trainPolicy(Problem problem, String settingsJson) {
        return runToCompletion(createTraining(problem, settingsJson)).result(false);
    }
}
