package dev.goldfish.service.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.problems.ProblemResolver;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionClient;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionRequestRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.ClassPathResource;

/** Models and sessions that were stored before the {@code format_version} columns keep their meaning. */
class FormatVersionTest {
    /** State b is terminal unless the transition of go, which it forbids, counts. */
    private static final String INLINE_MODEL_REQUEST = """
            {"steps": 1000, "seed": 1, "model": {"states": ["a", "b"], "actions": ["go", "stay"], "start": "a",
             "allowedActions": {"a": ["go"], "b": ["stay"]}, "rewards": [[1, 0], [0, 0]],
             "transitions": [[[0, 1], [1, 0]], [[1, 0], [0, 1]]]}}""";

    @Test
    void migratedModelsAndSessionsUseVersion1(@TempDir Path directory) throws IOException {
        String pomdpx = new ClassPathResource("observed-start-variable.pomdpx").getContentAsString(UTF_8);
        String modelId;
        String sessionPath;
        String inlineSessionPath;
        try (TestService service = TestService.start("--goldfish.data=" + directory)) {
            ApiClient api = service.getClient();
            SessionClient sessions = new SessionClient(api);
            modelId = api.post("/models", pomdpx).expectStatus(201).getId();
            inlineSessionPath = sessions.createSession(INLINE_MODEL_REQUEST);
            sessions.awaitFinished(inlineSessionPath);
            reapplyMigration(service.getBean(Database.class));
            service.getBean(ModelCache.class).evictModel(modelId);
            sessionPath = sessions.createSession(Map.of("modelId", modelId, "algorithm", "exact", "seed", 1));
            assertThat(getReturn(sessions.awaitFinished(sessionPath))).isCloseTo(0.5, within(1e-6));
        }
        try (TestService service = TestService.start("--goldfish.data=" + directory)) {
            ApiClient api = service.getClient();
            SessionClient sessions = new SessionClient(api);
            String newModelId = api.post("/models", pomdpx).expectStatus(201).getId();
            String newSessionPath =
                    sessions.createSession(Map.of("modelId", newModelId, "algorithm", "exact", "seed", 1));

            assertThat(getReturn(sessions.awaitFinished(newSessionPath))).isCloseTo(1, within(1e-6));
            assertThat(sessions.getPolicyProbabilities(sessionPath).propertyNames())
                    .contains("(start)")
                    .doesNotContain("(start)_l");
            // The cache holds the same inline JSON under the latest version first.
            assertThat(hasTerminalState(
                            service, sessions.runSession(INLINE_MODEL_REQUEST).getId()))
                    .isTrue();
            assertThat(hasTerminalState(service, api.get(inlineSessionPath).getId()))
                    .isFalse();
        }
    }

    /** Restores the preceding schema, and runs the migration on the existing rows. */
    private static void reapplyMigration(Database database) throws IOException {
        String script = new ClassPathResource("db/migration/V6__format_versions.sql").getContentAsString(UTF_8);
        database.runInTransaction(jdbc -> {
            jdbc.sql("alter table models drop column format_version").update();
            jdbc.sql("alter table sessions drop column format_version").update();
            script.lines()
                    .filter(line -> !line.startsWith("--"))
                    .forEach(statement -> jdbc.sql(statement).update());
        });
    }

    private static boolean hasTerminalState(TestService service, String sessionId) {
        Session session = service.getBean(SessionRepository.class).getById(sessionId);
        return service.getBean(ProblemResolver.class)
                .resolveProblem(service.getBean(SessionRequestRepository.class).loadRequest(session))
                .hasTerminalState();
    }

    private static double getReturn(TestResponse session) {
        return session.getJsonAt("/result/value/discountedReturn").asDouble();
    }
}
