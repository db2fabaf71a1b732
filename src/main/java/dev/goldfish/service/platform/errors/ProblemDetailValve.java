package dev.goldfish.service.platform.errors;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import tools.jackson.databind.json.JsonMapper;

/** Writes problem details for errors outside Spring MVC: filter errors and requests that Tomcat cannot parse. */
@Component
class ProblemDetailValve extends ErrorReportValve implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private final JsonMapper jsonMapper;

    ProblemDetailValve(JsonMapper jsonMapper) {
        this.jsonMapper = jsonMapper;
    }

    /** Takes precedence over Tomcat's valve: the last valve added reports first, and an error is reported only once. */
    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        factory.addContextCustomizers(
                context -> context.getParent().getPipeline().addValve(this));
    }

    @Override
    protected void report(Request request, Response response, @Nullable Throwable throwable) {
        if (response.getStatus() < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        ProblemDetail problemDetail = ProblemDetail.forStatus(response.getStatus());
        problemDetail.setDetail(
                StringUtils.hasText(response.getMessage())
                        ? response.getMessage()
                        : "The request could not be processed; check its method, path and headers.");
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.setCharacterEncoding(UTF_8);
        try {
            Writer writer = response.getReporter();
            if (writer != null) {
                writer.write(jsonMapper.writeValueAsString(problemDetail));
                response.finishResponse();
            }
        } catch (IOException e) {
            getContainer().getLogger().debug("The client disconnected before the error response was sent.", e);
        }
    }
}
