package dev.goldfish.core.problems;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The validated parameters of {@link MultiServerQueue}.
 *
 * @param arrivalProbabilities the probability of each job type
 * @param serviceTimes by server and job type, the expected number of steps to complete a job at queue length 1
 * @param capacity the maximum number of jobs per server
 */
record QueueConfig(List<Double> arrivalProbabilities, List<List<Double>> serviceTimes, int capacity) {
    static final Map<String, Object> DEFAULT_PARAMETERS = Map.of(
            "arrivalProbabilities", List.of(1 / 2.0, 1 / 3.0, 1 / 6.0),
            "serviceTimes", List.of(List.of(2.6, 3.9, 3.9), List.of(3.9, 2.6, 3.9), List.of(3.9, 3.9, 2.6)),
            "capacity", 10);

    private static final int MAX_SERVER_COUNT = 1_000;
    private static final int MAX_TOTAL_CAPACITY = 100_000;
    private static final int MAX_SERVICE_TIME = 1_000_000_000;

    static QueueConfig of(Map<String, Object> parameters, Limits limits) {
        List<Double> arrivalProbabilities = parseArrivalProbabilities(parameters.get("arrivalProbabilities"));
        List<?> serviceTimeRows = parseList(parameters.get("serviceTimes"), "serviceTimes", "one list per server");
        int serverCount = serviceTimeRows.size();
        int jobTypeCount = arrivalProbabilities.size();
        double capacity = parseNumber(parameters.get("capacity"), "capacity", 1, Integer.MAX_VALUE);
        if (capacity != Math.rint(capacity)) {
            throw createError("capacity", "must be an integer, not " + capacity);
        }
        checkSize(serverCount, "servers", MAX_SERVER_COUNT);
        checkSize(serverCount * capacity, "job slots (servers times capacity)", MAX_TOTAL_CAPACITY);
        limits.checkPolicyEntryCount((double) serverCount * jobTypeCount);
        List<List<Double>> serviceTimes = IntStream.range(0, serverCount)
                .mapToObj(server ->
                        parseServiceTimes(serviceTimeRows.get(server), "serviceTimes[" + server + "]", jobTypeCount))
                .toList();
        return new QueueConfig(arrivalProbabilities, serviceTimes, (int) capacity);
    }

    int getServerCount() {
        return serviceTimes.size();
    }

    int getJobTypeCount() {
        return arrivalProbabilities.size();
    }

    double[] copyArrivalProbabilities() {
        return arrivalProbabilities.stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** Returns one job's completion probability per step, under processor sharing among {@code queueLength} jobs. */
    double computeCompletionProbability(int server, int jobType, int queueLength) {
        return 1 / (serviceTimes.get(server).get(jobType) * queueLength);
    }

    private static List<Double> parseArrivalProbabilities(@Nullable Object value) {
        List<Double> probabilities = parseNumbers(value, "arrivalProbabilities", 0, 1);
        double sum = probabilities.stream().mapToDouble(Double::doubleValue).sum();
        if (Math.abs(sum - 1) > Model.SUM_TOLERANCE) {
            throw createError("arrivalProbabilities", "must sum to 1, not " + (float) sum);
        }
        return probabilities.stream().map(probability -> probability / sum).toList();
    }

    private static List<Double> parseServiceTimes(@Nullable Object value, String path, int jobTypeCount) {
        List<Double> serviceTimes = parseNumbers(value, path, 1, MAX_SERVICE_TIME);
        if (serviceTimes.size() != jobTypeCount) {
            throw createError(
                    path,
                    "has %d values, but arrivalProbabilities has %d job types; expected one service time per job type"
                            .formatted(serviceTimes.size(), jobTypeCount));
        }
        return serviceTimes;
    }

    private static List<Double> parseNumbers(@Nullable Object value, String path, int min, int max) {
        List<?> elements = parseList(value, path, "one number per job type");
        return IntStream.range(0, elements.size())
                .mapToObj(index -> parseNumber(elements.get(index), path + "[" + index + "]", min, max))
                .toList();
    }

    private static List<?> parseList(@Nullable Object value, String path, String expectedContent) {
        if (value instanceof List<?> elements && !elements.isEmpty()) {
            return elements;
        }
        throw createError(path, "must be a list with " + expectedContent);
    }

    private static double parseNumber(@Nullable Object value, String path, int min, int max) {
        if (value instanceof Number number && number.doubleValue() >= min && number.doubleValue() <= max) {
            return number.doubleValue();
        }
        throw createError(path, "must be a number from %d to %d, not %s".formatted(min, max, value));
    }

    private static void checkSize(double size, String unit, int limit) {
        if (size > limit) {
            throw InvalidInputException.ofExceededLimit("The queue would have", size, unit, limit, "not configurable");
        }
    }

    private static InvalidInputException createError(String path, String reason) {
        return InvalidInputException.ofSetting("problemParameters." + path + " " + reason + ".");
    }
}
