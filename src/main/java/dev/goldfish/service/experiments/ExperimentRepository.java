package dev.goldfish.service.experiments;

import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.service.experiments.Experiment.ExperimentDesign;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.storage.Database;
import java.time.Instant;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the {@code experiments} table. */
@Repository
class ExperimentRepository {
    private static final String RESOURCE_TYPE = "experiment";
    private static final String COLUMNS = "id, name, created_at, objective";
    private static final RowMapper<Experiment> ROW_MAPPER = (row, _) -> new Experiment(
            row.getString("id"),
            row.getString("name"),
            Instant.ofEpochMilli(row.getLong("created_at")),
            Objective.valueOf(row.getString("objective")));

    private final Database database;
    private final JsonMapper jsonMapper;

    ExperimentRepository(Database database, JsonMapper jsonMapper) {
        this.database = database;
        this.jsonMapper = jsonMapper;
    }

    void insertExperiment(Experiment experiment, ExperimentDesign design) {
        database.runInTransaction(client -> client.sql(
                        "insert into experiments (id, name, created_at, objective, design) values (?, ?, ?, ?, ?)")
                .param(experiment.id())
                .param(experiment.name())
                .param(experiment.createdAt().toEpochMilli())
                .param(experiment.objective().name())
                .param(jsonMapper.writeValueAsString(design))
                .update());
    }

    Experiment getById(String id) {
        return database.queryById(
                RESOURCE_TYPE, "select " + COLUMNS + " from experiments where id = ?", id, ROW_MAPPER);
    }

    long getDesignLength(String id) {
        return database.queryById(
                RESOURCE_TYPE, "select length(design) from experiments where id = ?", id, (row, _) -> row.getLong(1));
    }

    ExperimentDesign getDesign(String id) {
        return database.queryById(
                RESOURCE_TYPE,
                "select design from experiments where id = ?",
                id,
                (row, _) -> jsonMapper.readValue(row.getString("design"), ExperimentDesign.class));
    }

    PageResponse<Experiment> findPage(PageRequest pageRequest) {
        return pageRequest.queryPage(database.getReadClient(), COLUMNS, "experiments", ROW_MAPPER);
    }

    void deleteById(String id) {
        database.runInTransaction(_ -> database.queryById(
                RESOURCE_TYPE, "delete from experiments where id = ? returning id", id, (_, _) -> id));
    }
}
