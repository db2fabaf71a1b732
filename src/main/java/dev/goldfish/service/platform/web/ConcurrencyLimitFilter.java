package dev.goldfish.service.platform.web;

import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.CurrentRequest;
import dev.goldfish.service.platform.HeapBudget.HeapReservation;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Bounds the number of requests that are processed concurrently. The others wait for a permit in arrival order. Health
 * probes need no permit.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class ConcurrencyLimitFilter extends HttpFilter {
    private static final long serialVersionUID = 1;
    private static final String HEALTH_PATH = "/actuator/health";

    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

    /** How long a long poll may block the heap reservation of another request's body. */
    private static final Duration MAX_BODY_BLOCKING_TIME = Duration.ofSeconds(5);

    /** The filter from which the current request has acquired a permit. */
    private static final ScopedValue<ConcurrencyLimitFilter> PERMIT_SOURCE = ScopedValue.newInstance();

    private final Semaphore permits;
    private final Semaphore longPollPermits;

    ConcurrencyLimitFilter(int permitCount, int maxLongPollCount) {
        permits = new Semaphore(permitCount, true);
        longPollPermits = new Semaphore(maxLongPollCount);
    }

    /**
     * Waits for {@code latch} without the current request's permit, and reacquires the permit before it returns. The
     * caller must hold no lock, database connection or reservation other than the body's: requests that block on it
     * could hold all permits, which would be a deadlock.
     *
     * <p>At the maximum number of long polls, a read is rejected with status 429. Any other request has already taken
     * effect, so it responds without waiting.
     *
     * @return false if {@code timeout} elapsed, the client disconnected, or other requests need the body's heap
     */
    public static boolean awaitWithoutPermit(CountDownLatch latch, Duration timeout) throws InterruptedException {
        ConcurrencyLimitFilter filter = PERMIT_SOURCE.get();
        if (!filter.longPollPermits.tryAcquire()) {
            if (CurrentRequest.isReadOnly()) {
                throw ApiException.tooManyRequests(
                        "Long polls occupy half of server.tomcat.max-connections; retry later, or omit wait.",
                        RETRY_AFTER);
            }
            return false;
        }
        filter.permits.release();
        try {
            return awaitLatch(latch, timeout);
        } finally {
            filter.permits.acquireUninterruptibly();
            filter.longPollPermits.release();
        }
    }

    int getAvailableLongPollCount() {
        return longPollPermits.availablePermits();
    }

    private static boolean awaitLatch(CountDownLatch latch, Duration timeout) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (!latch.await(
                Math.min(deadlineNanos - System.nanoTime(), CurrentRequest.PROBE_INTERVAL.toNanos()),
                TimeUnit.NANOSECONDS)) {
            if (deadlineNanos - System.nanoTime() <= 0
                    || CurrentRequest.isClientDisconnected()
                    || isBodyBlockingRequests()) {
                return false;
            }
        }
        return true;
    }

    /** Spring MVC references the deserialized body until the controller returns, so only a response releases its heap. */
    private static boolean isBodyBlockingRequests() {
        return CurrentRequest.findAttribute(CurrentRequest.BODY_RESERVATION_ATTRIBUTE)
                        instanceof HeapReservation reservation
                && reservation.isBlockingWaiter(MAX_BODY_BLOCKING_TIME);
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String path = request.getServletPath();
        if (path.equals(HEALTH_PATH) || path.startsWith(HEALTH_PATH + "/")) {
            chain.doFilter(request, response);
            return;
        }
        permits.acquireUninterruptibly();
        try {
            ScopedValue.where(PERMIT_SOURCE, this).call(() -> {
                chain.doFilter(request, response);
                return true;
            });
        } catch (IOException | ServletException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new ServletException(e); // Unreachable: call() infers the common supertype of the checked exceptions.
        } finally {
            permits.release();
        }
    }
}
