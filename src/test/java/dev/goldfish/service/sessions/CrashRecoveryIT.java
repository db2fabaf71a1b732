package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CrashRecoveryIT {
    @Test
    void sessionProducesIdenticalPolicyAfterProcessKill() {
        String request = SessionClient.createGridWorldRequest(40_000_000, 7);
        // The heartbeat timeout exceeds the test's duration, so only startup recovery can requeue the session.
        try (ServiceProcess service = new ServiceProcess()
                .withEnvironmentVariable("GOLDFISH_SESSIONS_CHECKPOINTEVERY", "50ms")
                .withEnvironmentVariable("GOLDFISH_SESSIONS_DEADAFTER", "1h")
                .start()) {
            SessionClient sessionClient = new SessionClient(service.getClient());
            String path = sessionClient.createSession(request);
            sessionClient.awaitCheckpoint(path);
            String acknowledgedPath = sessionClient.createSession(SessionClient.createGridWorldRequest(1000, 1));
            service.kill();

            Instant killTime = Instant.now();
            sessionClient = new SessionClient(service.start().getClient());
            sessionClient.awaitFinished(acknowledgedPath);
            TestResponse resumedSession = sessionClient.awaitFinished(path);
            assertThat(Instant.parse(resumedSession.getJsonAt("/changedAt").asString()))
                    .as("finish time of the interrupted session")
                    .isAfter(killTime);
            assertThat(resumedSession.getJsonAt("/result/policy/probabilities"))
                    .isEqualTo(sessionClient.runSession(request).getJsonAt("/result/policy/probabilities"));
        }
    }
}
