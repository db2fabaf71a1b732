package dev.goldfish.service.problems;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestService;
import dev.goldfish.service.models.ModelExamples;
import dev.goldfish.service.platform.HeapBudget;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProblemResolverTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final ProblemResolver resolver = TestService.getSharedInstance().getBean(ProblemResolver.class);

    @Test
    void sameModelIdResolvesToSameInstance() {
        String modelId =
                api.post("/models", ModelExamples.JSON_MODEL).expectStatus(201).getId();
        ProblemSource source = new TestProblemSource(null, null, modelId, null);

        assertThat(resolver.resolveProblem(source)).isSameAs(resolver.resolveProblem(source));
    }

    @Test
    void onlyEqualInlineModelsResolveToSameInstance() {
        assertThat(resolveInlineModel(ModelExamples.JSON_MODEL))
                .isSameAs(resolveInlineModel(ModelExamples.JSON_MODEL))
                .isNotSameAs(resolveInlineModel(ModelExamples.JSON_MODEL.replace("4", "3")));
    }

    @Test
    void submodelsOfBuiltInProblemAreReservedBeforeTheyAreBuilt() {
        ProblemResolver smallHeapResolver =
                new ProblemResolver(null, new HeapBudget(1 << 20, Duration.ZERO, 1), Limits.DEFAULT);
        ProblemSource source = new TestProblemSource("multi-server-queue", Map.of("capacity", 13), null, null);

        assertThatThrownBy(() -> smallHeapResolver.resolveProblem(source)).hasMessageContaining("-Xmx");
    }

    private Problem resolveInlineModel(String json) {
        return resolver.resolveProblem(new TestProblemSource(null, null, null, new InlineModel(json)));
    }

    private record TestProblemSource(
            String problem, Map<String, Object> problemParameters, String modelId, InlineModel model)
            implements ProblemSource {}
}
