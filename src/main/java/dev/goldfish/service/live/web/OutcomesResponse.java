package dev.goldfish.service.live.web;

import io.swagger.v3.oas.annotations.media.Schema;

@Schema(name = "OutcomesReply")
record OutcomesResponse(
        @Schema(description = "The number of outcomes applied, excluding duplicates and those past the timeout.")
        int accepted) {}
