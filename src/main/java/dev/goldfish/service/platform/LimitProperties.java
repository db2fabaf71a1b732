package dev.goldfish.service.platform;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.Limits;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;
import org.springframework.validation.annotation.Validated;

/**
 * The {@code goldfish.limits.*} properties, documented in docs/security.md.
 *
 * @param heapWait the timeout of a request that waits for a heap reservation
 */
@Validated
@ConfigurationProperties("goldfish.limits")
public record LimitProperties(
        @DefaultValue("256MB") @PositiveDataSize DataSize modelBody,
        @DefaultValue("16MB") @PositiveDataSize DataSize body,
        @DefaultValue("32") @Min(1) int jsonDepth,
        @DefaultValue("1000000") @Min(1) int states,
        @DefaultValue("50000000") @Min(1) long entries,
        @DefaultValue("1000000") @Min(1) int policyCells,
        @DefaultValue("1000000000000000") @Min(1) long steps,
        @DefaultValue("100000") @Min(1) int simulationSteps,
        @DefaultValue("10000") @Min(0) int waitingSessions,
        @DefaultValue("1000") @Min(1) int experimentSessions,
        @DefaultValue("10000") @Min(1) int streams,
        @DefaultValue("100000") @Min(1) int batchSteps,
        @DefaultValue("250000") @Min(1) int waitingSteps,

        @DefaultValue("2m") @DurationMin(message = "must be at least 0s")
        Duration heapWait) {

    /** Returns the limits that the core library enforces. */
    public Limits toCoreLimits() {
        return new Limits(states, entries, policyCells);
    }

    public BodyLimit toModelBodyLimit() {
        return new BodyLimit(modelBody.toBytes(), "goldfish.limits.model-body");
    }

    public BodyLimit toJsonBodyLimit() {
        return new BodyLimit(body.toBytes(), "goldfish.limits.body");
    }

    /** The maximum size of a request body, and the property that configures it. */
    public record BodyLimit(long maxBytes, String propertyName) {
        void checkSize(long sizeInBytes) {
            if (sizeInBytes > maxBytes) {
                throw createLimitException(sizeInBytes);
            }
        }

        public InvalidInputException createLimitException(long sizeInBytes) {
            return InvalidInputException.ofExceededLimit(
                    "The body has at least", (double) sizeInBytes, "bytes", maxBytes, propertyName);
        }
    }
}
