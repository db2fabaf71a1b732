package dev.goldfish.service.sessions.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;

/**
 * A server-sent event stream to one client, with non-blocking writes. Only the latest unsent event is buffered. Spring's
 * {@code SseEmitter} is not used because it blocks a thread while a client is slow.
 */
final class EventStream implements WriteListener, AsyncListener {
    private static final byte[] HEARTBEAT_COMMENT = ":\n\n".getBytes(UTF_8);

    private record PendingEvent(Supplier<byte[]> payloadSupplier, boolean terminal) {}

    private final Executor executor;
    private final AtomicReference<@Nullable PendingEvent> pendingEvent = new AtomicReference<>();
    private @Nullable AsyncContext asyncContext;
    private @Nullable ServletOutputStream outputStream;
    private Runnable closeListener = () -> {};
    private boolean writable;
    private boolean flushPending;
    private boolean terminalEventWritten;
    private boolean closed;

    EventStream(Executor executor) {
        this.executor = executor;
    }

    synchronized void openStream(HttpServletRequest request, HttpServletResponse response, Runnable closeListener)
            throws IOException {
        this.closeListener = closeListener;
        response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
        response.setHeader("X-Accel-Buffering", "no");
        asyncContext = request.startAsync();
        asyncContext.setTimeout(0);
        asyncContext.addListener(this);
        outputStream = asyncContext.getResponse().getOutputStream();
        outputStream.setWriteListener(this);
    }

    void offerEvent(Supplier<byte[]> payloadSupplier, boolean terminal) {
        if (pendingEvent.getAndSet(new PendingEvent(payloadSupplier, terminal)) == null) {
            executor.execute(this::writePendingOutput);
        }
    }

    void sendHeartbeat() {
        if (pendingEvent.compareAndSet(null, new PendingEvent(() -> HEARTBEAT_COMMENT, false))) {
            executor.execute(this::writePendingOutput);
        }
    }

    synchronized void close() {
        if (!closed && asyncContext != null) {
            closed = true;
            closeListener.run();
            try {
                asyncContext.complete();
            } catch (IllegalStateException _) {
                // Tomcat is already completing the request after an error.
            }
        }
    }

    private synchronized void writePendingOutput() {
        try {
            while (writable && !closed && outputStream != null && outputStream.isReady()) {
                if (!performNextOperation(outputStream)) {
                    return;
                }
            }
        } catch (IOException | IllegalStateException _) {
            close();
        }
    }

    /**
     * Performs one flush, close or write, because each needs its own {@code isReady} check.
     *
     * @return false if no operation was pending
     */
    private boolean performNextOperation(ServletOutputStream stream) throws IOException {
        if (flushPending) {
            flushPending = false;
            stream.flush();
        } else if (terminalEventWritten) {
            close();
        } else {
            PendingEvent event = pendingEvent.getAndSet(null);
            if (event == null) {
                return false;
            }
            stream.write(event.payloadSupplier().get());
            flushPending = true;
            terminalEventWritten = event.terminal();
        }
        return true;
    }

    @Override
    public synchronized void onWritePossible() {
        writable = true;
        writePendingOutput();
    }

    @Override
    public void onError(Throwable failure) {
        close();
    }

    @Override
    public void onError(AsyncEvent event) {
        close();
    }

    @Override
    public synchronized void onComplete(AsyncEvent event) {
        closed = true;
        closeListener.run();
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}
}
