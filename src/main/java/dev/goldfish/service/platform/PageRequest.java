package dev.goldfish.service.platform;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Min;
import java.util.List;
import java.util.Objects;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The pagination query parameters, bound as a controller argument, which must be annotated with {@code @Valid}. */
@ParameterObject
public record PageRequest(
        @Schema(description = "The maximum number of items to return.", defaultValue = "50")
        @Range(min = 1, max = 1000)
        @Nullable
        Integer limit,

        @Schema(description = "The number of items to skip, newest first.", defaultValue = "0") @Min(0) @Nullable
        Long offset) {
    private static final int DEFAULT_LIMIT = 50;

    /**
     * Queries this page in descending id order, which is newest first.
     *
     * @param fromClause a table name and an optional where clause
     * @param parameters the values of the placeholders in {@code fromClause}
     */
    public <T> PageResponse<T> queryPage(
            JdbcClient jdbc, String columns, String fromClause, RowMapper<T> rowMapper, Object... parameters) {
        long startOffset = Objects.requireNonNullElse(offset, 0L);
        int pageSize = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
        String query = "select " + columns + " from " + fromClause + " order by id desc limit " + pageSize + " offset "
                + startOffset;
        List<T> items = jdbc.sql(query).params(parameters).query(rowMapper).list();
        long totalCount = jdbc.sql("select count(*) from " + fromClause)
                .params(parameters)
                .query((row, _) -> row.getLong(1))
                .single();
        long endOffset = startOffset + items.size();
        return new PageResponse<>(items, totalCount, endOffset < totalCount ? endOffset : null);
    }
}
