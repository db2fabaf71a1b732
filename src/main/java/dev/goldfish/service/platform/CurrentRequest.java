package dev.goldfish.service.platform;

import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** The HTTP request of the calling thread. */
public final class CurrentRequest {
    /** The request attribute with a {@link BooleanSupplier} that returns whether the client has disconnected. */
    public static final String DISCONNECT_PROBE_ATTRIBUTE = "dev.goldfish.disconnectProbe";

    /** The request attribute with the {@link HeapBudget.HeapReservation} of the deserialized body, if it has one. */
    public static final String BODY_RESERVATION_ATTRIBUTE = "dev.goldfish.bodyReservation";

    /** How often a blocked request calls {@link #isClientDisconnected}. */
    public static final Duration PROBE_INTERVAL = Duration.ofMillis(500);

    private CurrentRequest() {}

    /** Returns false on a thread that serves no request. */
    public static boolean isClientDisconnected() {
        return findAttribute(DISCONNECT_PROBE_ATTRIBUTE) instanceof BooleanSupplier probe && probe.getAsBoolean();
    }

    /** Returns whether the request only reads, so that it can be rejected at any point. */
    public static boolean isReadOnly() {
        return RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes
                && Set.of("GET", "HEAD").contains(attributes.getRequest().getMethod());
    }

    /** Runs {@code callback} after the response has been written. */
    public static void runOnCompletion(Runnable callback) {
        RequestContextHolder.currentRequestAttributes()
                .registerDestructionCallback(callback.toString(), callback, RequestAttributes.SCOPE_REQUEST);
    }

    public static void setAttribute(String name, Object value) {
        RequestContextHolder.currentRequestAttributes().setAttribute(name, value, RequestAttributes.SCOPE_REQUEST);
    }

    public static @Nullable Object findAttribute(String name) {
        RequestAttributes attributes = RequestContextHolder.getRequestAttributes();
        return attributes == null ? null : attributes.getAttribute(name, RequestAttributes.SCOPE_REQUEST);
    }

    /** Returns the prefix of the service's public paths, such as "/goldfish", or "" without a prefix or request. */
    public static String getContextPath() {
        return RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes
                ? attributes.getRequest().getContextPath()
                : "";
    }
}
