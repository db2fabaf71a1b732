package dev.goldfish.service.platform.web;

import dev.goldfish.service.platform.CurrentRequest;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/**
 * Lets a blocked request detect that its client has closed the connection. The Servlet API reports that only on a
 * write, or to a read listener before the end of the body.
 */
final class DisconnectProbeValve extends ValveBase {
    DisconnectProbeValve() {
        super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        BooleanSupplier probe = () -> isAtEndOfStream(request.getCoyoteRequest());
        request.setAttribute(CurrentRequest.DISCONNECT_PROBE_ATTRIBUTE, probe);
        getNext().invoke(request, response);
    }

    /**
     * Tomcat's non-blocking read reports input as available both for data and for the end of the stream. Data, such as
     * a pipelined request, is buffered by the first read, so only the end of the stream is reported by a second read
     * while the buffer is empty.
     */
    private static boolean isAtEndOfStream(org.apache.coyote.Request request) {
        boolean hasDataOrEnded = hasInput(request, true);
        return hasDataOrEnded && hasInput(request, true) && !hasInput(request, false);
    }

    private static boolean hasInput(org.apache.coyote.Request request, boolean readSocket) {
        request.action(ActionCode.AVAILABLE, readSocket);
        return request.getAvailable() > 0;
    }
}
