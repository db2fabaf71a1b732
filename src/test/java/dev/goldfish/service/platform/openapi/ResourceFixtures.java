package dev.goldfish.service.platform.openapi;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import java.util.ArrayList;
import java.util.List;

/** Creates one resource per POST example of a route's collection, to provide valid ids. Closing deletes them. */
final class ResourceFixtures implements AutoCloseable {
    private final ApiClient api;
    private final List<String> locations = new ArrayList<>();
    private final List<String> ids = new ArrayList<>();

    ResourceFixtures(ApiClient api, List<ApiRoute> routes, ApiRoute route) {
        this.api = api;
        if (!route.path().contains("{id}")) {
            ids.add("");
            return;
        }
        routes.stream()
                .filter(createRoute -> createRoute.method().equals("POST")
                        && createRoute.path().equals(route.getCollectionPath()))
                .flatMap(createRoute -> createRoute.getExamples().stream())
                .forEach(example -> ids.add(trackCreatedResource(api.post(route.getCollectionPath(), example.toBody())
                                .expectStatus(201))
                        .getId()));
        // An outcome refers to an earlier step, so the /steps example is posted first.
        routes.stream()
                .filter(stepRoute ->
                        route.path().endsWith("/outcomes") && stepRoute.path().endsWith("/steps"))
                .forEach(stepRoute -> ids.forEach(id -> api.post(
                        stepRoute.expandPath(id),
                        stepRoute.getExamples().getFirst().toBody())));
    }

    List<String> getIds() {
        return ids;
    }

    /** Registers the resource of a 201 response for deletion. */
    TestResponse trackCreatedResource(TestResponse response) {
        if (response.getStatus() == 201) {
            locations.add(response.getHeader("Location"));
        }
        return response;
    }

    @Override
    public void close() {
        locations.forEach(api::delete);
    }
}
