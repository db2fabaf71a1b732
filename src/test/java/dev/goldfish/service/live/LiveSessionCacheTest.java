package dev.goldfish.service.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.goldfish.service.TestService;
import dev.goldfish.service.live.streams.LiveState;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveSessionCacheTest {
    private final TestService service = TestService.getSharedInstance();
    private final LiveSessionBackend backend = service.getBean(LiveSessionBackend.class);
    private final List<String> restoredIds = new ArrayList<>();

    /** The capacity is a multiple of one session's size. */
    @ParameterizedTest
    @CsvSource({"2.1, 2", "1.5, 1", "0.5, 1"})
    void alternatingSessionsAreRestoredOnce(double relativeCapacity, int expectedRetainedCount) {
        List<String> ids = List.of(createSession(100, 100, 1), createSession(100, 100, 1));
        long sessionBytes = LiveSessionCache.estimateHeapBytes(backend.loadSession(ids.getFirst()));
        LiveSessionCache cache = createCache((long) (relativeCapacity * (double) sessionBytes));

        for (int round = 0; round < 20; round++) {
            ids.forEach(cache::getSession);
            cache.runMaintenance();
        }

        assertThat(restoredIds).isEqualTo(ids);
        assertThat(cache.getRetainedSessions()).hasSize(expectedRetainedCount);

        ids.forEach(cache::removeSession);
        ids.forEach(cache::getSession);
        assertThat(restoredIds).hasSize(4);
    }

    /** With fewer than 128 observations no index is boxed, so the state retains every allocated byte. */
    @ParameterizedTest
    @CsvSource({"100, 900, 1", "40, 2, 3"})
    void estimateMatchesAllocatedBytes(int observationCount, int actionCount, int windowLength) {
        LiveSession session = backend.loadSession(createSession(observationCount, actionCount, windowLength));
        new LiveState(session.getConfig()).getPolicySnapshot(); // Loads the classes.
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long bytesBefore = threads.getCurrentThreadAllocatedBytes();

        new LiveState(session.getConfig()).getPolicySnapshot();

        long stateBytes = threads.getCurrentThreadAllocatedBytes() - bytesBefore;
        assertThat(LiveSessionCache.estimateHeapBytes(session))
                .isCloseTo(
                        stateBytes
                                + (long) Double.BYTES
                                        * session.getConfig().getMemory().getEntryCount(),
                        Percentage.withPercentage(10));
    }

    private LiveSessionCache createCache(long capacityBytes) {
        return new LiveSessionCache(capacityBytes, id -> {
            restoredIds.add(id);
            return backend.loadSession(id);
        });
    }

    private String createSession(int observationCount, int actionCount, int windowLength) {
        String request = "{'live': {'observations': %d, 'actions': %d}, 'memory': {'window': %d}}"
                .formatted(observationCount, actionCount, windowLength);
        return LiveSessionClient.createSession(service.getClient(), request)
                .get("")
                .getId();
    }
}
