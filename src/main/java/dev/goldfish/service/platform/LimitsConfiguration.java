package dev.goldfish.service.platform;

import dev.goldfish.core.pomdp.Limits;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class LimitsConfiguration {
    @Bean
    Limits coreLimits(LimitProperties limits) {
        return limits.toCoreLimits();
    }

    /** Two thirds of the heap, for models and computations. Request bodies have a separate budget of one sixth. */
    @Bean
    HeapBudget heapBudget(LimitProperties limits, TomcatServerProperties tomcat) {
        return HeapBudget.ofFraction(2.0 / 3, limits, tomcat);
    }
}
