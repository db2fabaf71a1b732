package dev.goldfish.service.models;

import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.storage.BlobStore;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository.IdempotencyKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Stores each model as a row of the {@code models} table and a blob with the uploaded file. */
@Component
class ModelRepository {
    private static final String RESOURCE_TYPE = "model";

    private final Database database;
    private final BlobStore blobStore;
    private final JsonMapper jsonMapper;
    private final RowMapper<ModelResponse> summaryMapper;

    ModelRepository(Database database, BlobStore blobStore, JsonMapper jsonMapper) {
        this.database = database;
        this.blobStore = blobStore;
        this.jsonMapper = jsonMapper;
        this.summaryMapper = (row, _) -> jsonMapper.readValue(row.getString("summary"), ModelResponse.class);
    }

    /** Returns the id of the new model, or that of the existing model if {@code key} is already stored. */
    String insertModel(IdempotencyKey key, ModelSource source, Function<String, ModelResponse> summaryFactory) {
        String statement =
                "insert into models (id, blob_id, observe_start, format_version, summary) values (?, ?, ?, ?, ?)";
        try (BlobStore.PendingBlob blob =
                blobStore.createPendingBlob(source.content().getInputStream())) {
            return key.createResourceIfAbsent(id -> database.runInTransaction(jdbc -> jdbc.sql(statement)
                    .params(
                            id,
                            blob.commit(),
                            source.options().observeStart(),
                            source.options().version().toNumber(),
                            jsonMapper.writeValueAsString(summaryFactory.apply(id)))
                    .update()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ModelResponse getSummary(String id) {
        return database.queryById(RESOURCE_TYPE, "select summary from models where id = ?", id, summaryMapper);
    }

    ModelSource getSource(String id) {
        String query = "select blob_id, observe_start, format_version from models where id = ?";
        return database.queryById(RESOURCE_TYPE, query, id, (row, _) -> {
            String blobId = row.getString("blob_id");
            FormatVersion version = FormatVersion.fromNumber(row.getInt("format_version"));
            return new ModelSource(
                    () -> blobStore.openBlob(blobId, () -> ApiException.notFound(RESOURCE_TYPE, id)),
                    new ParseOptions(row.getBoolean("observe_start"), version));
        });
    }

    PageResponse<ModelResponse> findPage(PageRequest pageRequest) {
        return pageRequest.queryPage(database.getReadClient(), "summary", "models", summaryMapper);
    }

    void deleteById(String id) {
        String statement = "delete from models where id = ? returning blob_id";
        try {
            database.runInTransaction(_ -> {
                String blobId = database.queryById(RESOURCE_TYPE, statement, id, (row, _) -> row.getString(1));
                blobStore.deleteBlob(blobId);
            });
        } catch (DataAccessException e) {
            if (Database.isForeignKeyViolation(e)) {
                throw ApiException.conflict("Sessions use model \"%s\"; delete them first.".formatted(id));
            }
            throw e;
        }
    }
}
