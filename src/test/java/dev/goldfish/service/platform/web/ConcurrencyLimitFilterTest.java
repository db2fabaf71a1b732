package dev.goldfish.service.platform.web;

import static dev.goldfish.service.sessions.SessionClient.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.function.FailableRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

@Timeout(value = 180, threadMode = ThreadMode.SEPARATE_THREAD)
class ConcurrencyLimitFilterTest {
    private static final int PERMIT_COUNT = 3;
    private static final int REQUEST_COUNT = 50;

    private final ConcurrencyLimitFilter filter = new ConcurrencyLimitFilter(PERMIT_COUNT, REQUEST_COUNT);
    private final AtomicInteger startedResponseCount = new AtomicInteger();
    private final Semaphore responseCompletions = new Semaphore(0);

    @Test
    void limitsConcurrentRequests() throws Exception {
        assertConcurrencyEqualsPermitCount(startRequests(this::buildResponse));
    }

    @Test
    void longPollsReleasePermitsAndReacquireThemBeforeResponding() throws Exception {
        CountDownLatch pollsStarted = new CountDownLatch(REQUEST_COUNT);
        CountDownLatch event = new CountDownLatch(1);
        List<Thread> requests = startRequests(() -> {
            pollsStarted.countDown();
            ConcurrencyLimitFilter.awaitWithoutPermit(event, Duration.ofHours(1));
            buildResponse();
        });
        pollsStarted.await();
        event.countDown();
        assertConcurrencyEqualsPermitCount(requests);
    }

    @Test
    void failedRequestReleasesPermit() throws Exception {
        IOException expected = new IOException();
        assertThatThrownBy(
                        () -> filter.doFilter(new MockHttpServletRequest(), new MockHttpServletResponse(), (_, _) -> {
                            throw expected;
                        }))
                .isSameAs(expected);
        assertConcurrencyEqualsPermitCount(startRequests(this::buildResponse));
    }

    private void buildResponse() {
        startedResponseCount.incrementAndGet();
        responseCompletions.acquireUninterruptibly();
    }

    private List<Thread> startRequests(FailableRunnable<Exception> handler) {
        Runnable request = Failable.asRunnable(() -> filter.doFilter(
                new MockHttpServletRequest(), new MockHttpServletResponse(), (_, _) -> Failable.run(handler)));
        return Stream.generate(() -> Thread.startVirtualThread(request))
                .limit(REQUEST_COUNT)
                .toList();
    }

    private void assertConcurrencyEqualsPermitCount(List<Thread> requests) throws InterruptedException {
        waitUntil(() -> startedResponseCount.get() >= PERMIT_COUNT
                && requests.stream().allMatch(request -> request.getState() == Thread.State.WAITING));
        assertThat(startedResponseCount).hasValue(PERMIT_COUNT);
        responseCompletions.release(REQUEST_COUNT);
        for (Thread request : requests) {
            request.join();
        }
        assertThat(startedResponseCount).hasValue(REQUEST_COUNT);
    }
}
