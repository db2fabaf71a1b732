package dev.goldfish.service.sessions.web;

import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionQueryService;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Maps sessions to responses. */
@Component
class SessionMapper {
    private final SessionQueryService queryService;
    private final JsonMapper jsonMapper;

    SessionMapper(SessionQueryService queryService, JsonMapper jsonMapper) {
        this.queryService = queryService;
        this.jsonMapper = jsonMapper;
    }

    SessionResponse toFullResponse(Session session) {
        String resultJson = queryService.findResultJson(session).orElse(null);
        return SessionResponse.of(session, queryService.loadRequestJson(session), resultJson);
    }

    /** Omits the attachments and the full result, so the size is bounded. Used for lists and events. */
    SessionResponse toSummaryResponse(Session session) {
        String resultJson =
                session.getResultSummary() == null ? null : jsonMapper.writeValueAsString(session.getResultSummary());
        return SessionResponse.of(session, session.getRequestWithoutAttachments(), resultJson);
    }
}
