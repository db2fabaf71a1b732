package dev.goldfish.core.learning;

import dev.goldfish.core.rollout.Hyperparameters;

/** A hyperparameter that is interpolated linearly over the consumed fraction of the budget. */
record LinearSchedule(double initialValue, double finalValue) {

    /** Reads a hyperparameter such as {@code decay}, which is constant unless {@code finalDecay} is also set. */
    static LinearSchedule of(
            Hyperparameters hyperparameters, String name, double min, double max, double defaultValue) {
        double initialValue = hyperparameters.getDouble(name, min, max, defaultValue);
        String finalName = "final" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        double finalValue =
                hyperparameters.getOptionalDouble(finalName, min, max).orElse(initialValue);
        return new LinearSchedule(initialValue, finalValue);
    }

    double getValueAt(double budgetFraction) {
        return initialValue + (finalValue - initialValue) * budgetFraction;
    }
}
