package dev.goldfish;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

/** The entry point of the REST service. */
@SpringBootApplication(proxyBeanMethods = false, scanBasePackages = Goldfish.SERVICE_PACKAGE)
@ConfigurationPropertiesScan(Goldfish.SERVICE_PACKAGE)
public final class Goldfish {
    static final String SERVICE_PACKAGE = "dev.goldfish.service";

    private Goldfish() {}

    public static void main(String[] args) {
        SpringApplication.run(Goldfish.class, args);
    }
}
