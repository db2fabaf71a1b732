package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.models.ModelCache;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.storage.Database;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.springframework.test.util.ReflectionTestUtils;
import tools.jackson.databind.JsonNode;

/** Tests the reads that stream a blob, including a deletion between the read of a row and the read of its blob. */
class StreamedReadTest {
    private final TestService service = TestService.getSharedInstance();
    private final ApiClient api = service.getClient();

    @Test
    void requestOfDeletedSessionIsNotFound() {
        String path = new SessionClient(api).createSession("""
                {"live": {"observations": ["a"], "actions": ["b", "c"]}}""");
        Session session =
                service.getBean(SessionRepository.class).getById(api.get(path).getId());
        api.delete(path).expectStatus(204);

        assertNotFound(() -> service.getBean(SessionQueryService.class).loadRequestJson(session));
        assertNotFound(() -> service.getBean(SessionRequestRepository.class).loadRequest(session));
    }

    @Test
    void modelDeletedDuringParsingIsNotFound() {
        String model =
                "states: 2 actions: 1 observations: 1 T: * uniform O: * uniform\n" + "# comment\n".repeat(50_000);
        String id = api.post("/models", model).expectStatus(201).getId();
        ModelCache cache = service.getBean(ModelCache.class);
        ReflectionTestUtils.invokeMethod(cache, "evictModel", id);
        Database database = service.getBean(Database.class);
        HeapAccount blobDeleter = _ -> database.runInTransaction(
                jdbc -> jdbc.sql("delete from chunks where blob_id in (select blob_id from models where id = ?)")
                        .param(id)
                        .update());

        assertNotFound(() -> cache.getStoredModel(id, blobDeleter));

        api.delete("/models/" + id).expectStatus(204);
    }

    @Test
    void requestWithSupplementaryCharactersIsStreamedUnchanged() {
        List<String> names = IntStream.range(0, 200)
                .mapToObj(i -> i + "\uD83D\uDC1F".repeat(50))
                .toList();
        TestResponse session = api.post(
                        "/sessions", Map.of("live", Map.of("observations", names, "actions", List.of("a", "b"))))
                .expectStatus(201);

        assertThat(session.getJsonAt("/request/live/observations"))
                .map(JsonNode::asString)
                .isEqualTo(names);
    }

    private static void assertNotFound(ThrowingCallable read) {
        assertThatThrownBy(read)
                .isInstanceOfSatisfying(
                        ApiException.class,
                        exception ->
                                assertThat(exception.getStatusCode().value()).isEqualTo(404));
    }
}
