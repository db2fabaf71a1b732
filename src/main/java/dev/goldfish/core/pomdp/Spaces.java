package dev.goldfish.core.pomdp;

import dev.goldfish.core.error.InvalidInputException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The observation and action spaces. An <em>input</em> is what a policy conditions on: an observation or, if the start
 * state emits none, a <em>start input</em>. Start inputs follow the observations. There is either one, {@value #START},
 * or one named {@code (start)_VALUE} for each value that can be observed of the start state.
 */
public final class Spaces {
    public static final String START = "(start)";
    public static final String START_PREFIX = START + "_";

    private final NameIndex observations;
    private final NameIndex actions;
    /** Empty if the start state emits an observation. */
    private final NameIndex startInputs;

    private final Map<Integer, BitSet> actionMasks;

    public Spaces(NameIndex observations, NameIndex actions, boolean observeStart) {
        this(observations, actions, observeStart ? NameIndex.of() : NameIndex.of(START), Map.of());
    }

    private Spaces(NameIndex observations, NameIndex actions, NameIndex startInputs, Map<Integer, BitSet> actionMasks) {
        this.observations = observations;
        this.actions = actions;
        this.startInputs = startInputs;
        this.actionMasks = actionMasks;
    }

    /** Returns a copy with a start input for each of {@code values} and no action restrictions, or this if it is empty. */
    public Spaces withStartValues(List<String> values) {
        if (values.isEmpty()) {
            return this;
        }
        List<String> names = values.stream().map(value -> START_PREFIX + value).toList();
        for (String name : names) {
            if (observations.findIndex(name) >= 0) {
                throw InvalidInputException.ofContent(
                        "The observation \"%s\" has the name of a start row; rename it.".formatted(name));
            }
        }
        return new Spaces(observations, actions, NameIndex.of(names), Map.of());
    }

    /** Returns a copy in which each key of {@code allowedActions} is restricted to the listed actions. */
    public Spaces withAllowedActions(Map<String, List<String>> allowedActions) {
        Map<Integer, BitSet> masks = new TreeMap<>();
        allowedActions.forEach((observation, names) -> {
            BitSet mask = resolveActions(names, "allowedActions." + observation);
            if (mask.isEmpty()) {
                throw InvalidInputException.ofContent(
                        "allowedActions.%s is empty; allow at least one action.".formatted(observation));
            }
            for (String inputName : expandInputName(observation, allowedActions::containsKey)) {
                int input = resolveInput(inputName, "allowedActions");
                if (mask.cardinality() < actions.size()) {
                    masks.put(input, mask);
                }
            }
        });
        return new Spaces(observations, actions, startInputs, masks);
    }

    public NameIndex getObservations() {
        return observations;
    }

    public NameIndex getActions() {
        return actions;
    }

    public boolean isStartObserved() {
        return startInputs.isEmpty();
    }

    public int getInputCount() {
        return observations.size() + startInputs.size();
    }

    /** Returns the index of the first start input, which is out of range if the start is observed. */
    public int getStartInput() {
        return observations.size();
    }

    public boolean isStartInput(int input) {
        return input >= observations.size();
    }

    public String getInputName(int input) {
        return isStartInput(input) ? startInputs.get(input - getStartInput()) : observations.get(input);
    }

    /**
     * Returns the names of the inputs that a rule for {@code name} applies to. A rule for {@value #START} applies to
     * every start input for which {@code hasOwnRule} is false.
     */
    public List<String> expandInputName(String name, Predicate<String> hasOwnRule) {
        return name.equals(START) && !isStartObserved() && startInputs.findIndex(START) < 0
                ? startInputs.stream().filter(hasOwnRule.negate()).toList()
                : List.of(name);
    }

    /** Returns the index of the input {@code name}, or -1. */
    public int findInput(String name) {
        int startIndex = startInputs.findIndex(name);
        return startIndex >= 0 ? getStartInput() + startIndex : observations.findIndex(name);
    }

    /** Returns the index of an input; {@code field} is the location for the error message. */
    public int resolveInput(String name, String field) {
        return !isStartObserved() && name.startsWith(START) && observations.findIndex(name) < 0
                ? getStartInput() + resolveName(startInputs, "start observation", name, field)
                : resolveName(observations, "observation", name, field);
    }

    /** Returns the index of an action; {@code field} is the location for the error message. */
    public int resolveAction(String name, String field) {
        return resolveName(actions, "action", name, field);
    }

    public BitSet resolveActions(List<String> names, String field) {
        BitSet mask = new BitSet();
        names.forEach(name -> mask.set(resolveAction(name, field)));
        return mask;
    }

    public boolean isAllowed(int input, int action) {
        BitSet mask = actionMasks.get(input);
        return mask == null || mask.get(action);
    }

    /** Adds the actions that {@code input} allows to {@code target}. */
    public void collectAllowedActions(int input, BitSet target) {
        BitSet mask = actionMasks.get(input);
        if (mask == null) {
            target.set(0, actions.size());
        } else {
            target.or(mask);
        }
    }

    public boolean hasForbiddenActions() {
        return !actionMasks.isEmpty();
    }

    private static int resolveName(NameIndex names, String itemType, String name, String field) {
        int index = names.findIndex(name);
        if (index < 0) {
            throw InvalidInputException.ofContent(
                    "%s: there is no %s \"%s\". %s".formatted(field, itemType, name, names.suggestName(name)));
        }
        return index;
    }
}
