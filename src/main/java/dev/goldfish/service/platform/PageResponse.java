package dev.goldfish.service.platform;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One page of a list, newest first. */
public record PageResponse<T>(
        List<T> items,

        @Schema(description = "The number of items in all pages.")
        long total,

        @Schema(description = "The offset of the next page; absent on the last page.") @Nullable
        Long nextOffset) {

    public <U> PageResponse<U> map(Function<T, U> mapper) {
        return new PageResponse<>(items.stream().map(mapper).toList(), total, nextOffset);
    }
}
