package dev.goldfish.service.sessions.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockAsyncContext;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

/** Uses a fake output stream to simulate backpressure, because a real socket buffers megabytes before it blocks. */
class EventStreamTest {
    private final ByteArrayOutputStream writtenBytes = new ByteArrayOutputStream();
    private boolean outputReady = true;
    private boolean closed;

    @Test
    void dropsSupersededEventsAndDeliversTerminalEventUnderBackpressure() throws IOException {
        EventStream stream = openEventStream();
        stream.offerEvent(() -> "1".getBytes(UTF_8), false);

        outputReady = false;
        stream.offerEvent(() -> "2".getBytes(UTF_8), false);
        stream.offerEvent(() -> "3".getBytes(UTF_8), true);
        stream.sendHeartbeat();
        assertThat(writtenBytes.toString(UTF_8)).isEqualTo("1");
        assertThat(closed).isFalse();

        outputReady = true;
        stream.onWritePossible();
        assertThat(writtenBytes.toString(UTF_8)).isEqualTo("13");
        assertThat(closed).isTrue();
    }

    private EventStream openEventStream() throws IOException {
        MockHttpServletResponse response = new MockHttpServletResponse() {
            @Override
            public ServletOutputStream getOutputStream() {
                return new FakeServletOutputStream();
            }
        };
        MockHttpServletRequest request = new MockHttpServletRequest() {
            @Override
            public AsyncContext startAsync() {
                return new MockAsyncContext(this, response);
            }
        };
        EventStream stream = new EventStream(Runnable::run);
        stream.openStream(request, response, () -> closed = true);
        stream.onWritePossible();
        return stream;
    }

    private final class FakeServletOutputStream extends ServletOutputStream {
        @Override
        public boolean isReady() {
            return outputReady;
        }

        @Override
        public void setWriteListener(WriteListener listener) {}

        @Override
        public void write(int value) {
            writtenBytes.write(value);
        }
    }
}
