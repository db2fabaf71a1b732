package dev.goldfish.service.live.streams;

import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.sessions.PolicySnapshot;
import java.util.List;

/** The calls that a client can make on the streams of a live session. */
public interface StreamCommands {
    CallRecord handleStep(StepCommand command);

    /** Returns the session's policy after the batch is applied. */
    PolicySnapshot handleBatch(BatchEvent batch);

    /** Returns the number of accepted outcomes. Duplicates and outcomes that arrive after the timeout are ignored. */
    int handleOutcomes(List<OutcomeEvent> outcomes);

    /** Returns whether the stream was open. */
    boolean closeStream(String streamName);
}
