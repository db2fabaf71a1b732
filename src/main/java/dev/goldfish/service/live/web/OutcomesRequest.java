package dev.goldfish.service.live.web;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.AcceptsInteger;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.LiveConfig;
import dev.goldfish.service.live.streams.StreamNames;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.errors.FieldViolation;
import dev.goldfish.service.platform.errors.RequestValidator;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Min;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Delayed rewards, deserialized from a single JSON object or from an array of objects. */
@JsonDeserialize(using = OutcomesRequest.OutcomesRequestDeserializer.class)
record OutcomesRequest(List<StepOutcome> items, boolean isArray) {
    @Schema(name = "StepOutcome")
    record StepOutcome(
            @Schema(minLength = 1, maxLength = StreamNames.MAX_LENGTH) @StreamName @AcceptsInteger
            String stream,

            @Schema(description = "The sequence number of the step that caused the outcome.") @Min(0)
            long sequence,

            double reward) {}

    /** Stops at the first invalid outcome. A cascading {@code @Valid} would allocate a violation for each of them. */
    void validateItems(RequestValidator validator) {
        for (int i = 0; i < items.size(); i++) {
            FieldViolation violation = validator.findViolation(items.get(i)).orElse(null);
            if (violation != null) {
                throw ApiException.invalidField(
                        (isArray ? "[" + i + "]." : "") + violation.field(), violation.reason());
            }
        }
    }

    List<OutcomeEvent> toEvents(LiveConfig config) {
        if (config.outcomeTimeout() == null) {
            throw InvalidInputException.ofSetting(
                    "This session accepts no outcomes, because live.outcomeSeconds is not set; send each reward with"
                            + " the stream's next step.");
        }
        return items.stream()
                .map(outcome -> new OutcomeEvent(outcome.stream, outcome.sequence, config.toReward(outcome.reward)))
                .toList();
    }

    static final class OutcomesRequestDeserializer extends ValueDeserializer<OutcomesRequest> {
        @Override
        public OutcomesRequest deserialize(JsonParser parser, DeserializationContext context) {
            return parser.isExpectedStartArrayToken()
                    ? new OutcomesRequest(List.of(context.readValue(parser, StepOutcome[].class)), true)
                    : new OutcomesRequest(List.of(context.readValue(parser, StepOutcome.class)), false);
        }
    }
}
