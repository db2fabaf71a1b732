package dev.goldfish.service.platform.web;

import java.lang.management.ManagementFactory;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.boot.tomcat.autoconfigure.TomcatVirtualThreadsWebServerFactoryCustomizer;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Runs each request on a virtual thread, and processes at most {@code server.tomcat.threads.max} concurrently.
 * {@code spring.threads.virtual.enabled} is not set, because it would also run all fixed-delay tasks on one thread.
 */
@Configuration(proxyBeanMethods = false)
class VirtualThreadConfiguration {
    /** The approximate heap usage of a request that waits for a permit or in a long poll, mostly Tomcat's buffers. */
    private static final int HEAP_BYTES_PER_REQUEST = 128 << 10;

    @Bean
    TomcatVirtualThreadsWebServerFactoryCustomizer virtualThreadCustomizer() {
        return new TomcatVirtualThreadsWebServerFactoryCustomizer();
    }

    @Bean
    ConcurrencyLimitFilter concurrencyLimitFilter(TomcatServerProperties properties, Environment environment) {
        int permitCount = properties.getThreads().getMax();
        ensureSchedulerParallelism(permitCount + Runtime.getRuntime().availableProcessors());
        int maxConnections = resolveMaxConnections(properties, environment);
        return new ConcurrencyLimitFilter(permitCount, maxConnections < 0 ? Integer.MAX_VALUE : maxConnections / 2);
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> disconnectProbeCustomizer() {
        return factory -> factory.addEngineValves(new DisconnectProbeValve());
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> maxConnectionsCustomizer(
            TomcatServerProperties properties, Environment environment) {
        String maxConnections = Integer.toString(resolveMaxConnections(properties, environment));
        return factory ->
                factory.addConnectorCustomizers(connector -> connector.setProperty("maxConnections", maxConnections));
    }

    /** Lowers the default of {@code max-connections}, so that waiting requests occupy at most half of the heap. */
    private static int resolveMaxConnections(TomcatServerProperties properties, Environment environment) {
        long heapLimit = Runtime.getRuntime().maxMemory() / 2 / HEAP_BYTES_PER_REQUEST;
        return environment.getProperty("server.tomcat.max-connections", Integer.class, (int)
                Math.min(properties.getMaxConnections(), heapLimit));
    }

    /**
     * A virtual thread occupies its carrier while it computes or calls SQLite, and is not preempted. With a carrier for
     * each permit, the operating system time-slices the requests, and the remaining carriers parse headers and serve
     * health probes. Carriers are started on demand.
     */
    private static void ensureSchedulerParallelism(int minParallelism) {
        VirtualThreadSchedulerMXBean scheduler =
                ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
        scheduler.setParallelism(Math.max(scheduler.getParallelism(), minParallelism));
    }
}
