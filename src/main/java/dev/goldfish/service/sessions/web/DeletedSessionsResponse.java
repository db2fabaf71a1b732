package dev.goldfish.service.sessions.web;

import io.swagger.v3.oas.annotations.media.Schema;

@Schema(name = "Deleted")
record DeletedSessionsResponse(long deleted) {}
