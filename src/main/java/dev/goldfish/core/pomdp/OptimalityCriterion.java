package dev.goldfish.core.pomdp;

/** An objective and a discount factor, which only {@link Objective#DISCOUNTED} uses. */
public record OptimalityCriterion(Objective objective, double discount) {
    public static final int MIN_DISCOUNT = 0;
    public static final int MAX_DISCOUNT = 1;

    public static final OptimalityCriterion AVERAGE = new OptimalityCriterion(Objective.AVERAGE, 1);
    public static final OptimalityCriterion TOTAL = new OptimalityCriterion(Objective.TOTAL, 1);

    public static OptimalityCriterion ofDiscount(double discount) {
        return new OptimalityCriterion(Objective.DISCOUNTED, discount);
    }
}
