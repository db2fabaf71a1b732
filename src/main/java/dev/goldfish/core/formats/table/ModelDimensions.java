package dev.goldfish.core.formats.table;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.List;

/** A model's states, actions and observations, and the dimensions of its tables in the order that model files use. */
public record ModelDimensions(NameIndex states, NameIndex actions, NameIndex observations) {
    public static ModelDimensions of(Model model) {
        return new ModelDimensions(
                model.getStates(),
                model.getSpaces().getActions(),
                model.getSpaces().getObservations());
    }

    public TableDimension getStateDimension() {
        return new TableDimension("state", states);
    }

    public TableDimension getActionDimension() {
        return new TableDimension("action", actions);
    }

    public TableDimension getObservationDimension() {
        return new TableDimension("observation", observations);
    }

    public List<TableDimension> getTransitionDimensions() {
        return List.of(getActionDimension(), getStateDimension(), getStateDimension());
    }

    public List<TableDimension> getEmissionDimensions() {
        return List.of(getActionDimension(), getStateDimension(), getObservationDimension());
    }

    public List<TableDimension> getRewardDimensions() {
        return List.of(getActionDimension(), getStateDimension(), getStateDimension(), getObservationDimension());
    }
}
