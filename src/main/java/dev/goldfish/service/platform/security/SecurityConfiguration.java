package dev.goldfish.service.platform.security;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.annotation.web.configurers.HeadersConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.header.HeaderWriterFilter;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatchers;

/** A minimal filter chain: the API is stateless and has no cookies, logins or user accounts. */
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
    /**
     * The public paths that need no trusted host or origin. Probes often address a node by its IP address. A browser
     * requests JavaScript modules with {@code Origin}, and the page cannot add {@code X-Requested-With} to them.
     */
    private static final RequestMatcher UNCHECKED_REQUESTS = RequestMatchers.anyOf(
            PathPatternRequestMatcher.pathPattern("/actuator/health/**"),
            PathPatternRequestMatcher.pathPattern("/app/**"),
            PathPatternRequestMatcher.pathPattern("/webjars/**"));

    private static final String[] PUBLIC_PATHS = {
        "/actuator/health/**",
        "/v3/api-docs/**",
        "/v3/api-docs.yaml",
        "/swagger-ui.html",
        "/swagger-ui/**",
        "/",
        "/index.html",
        "/app/**",
        "/webjars/**"
    };

    /** Swagger UI requires inline styles and {@code data:} images. */
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

    @Bean
    SecurityFilterChain securityFilterChain(HttpSecurity http, AccessProperties accessProperties) {
        http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(AbstractHttpConfigurer::disable)
                .securityContext(AbstractHttpConfigurer::disable)
                .servletApi(AbstractHttpConfigurer::disable)
                .headers(SecurityConfiguration::configureHeaders);
        if (accessProperties.requiresApiKey()) {
            requireApiKey(http, new ApiKeyVerifier(accessProperties.apiKeys()));
        } else {
            http.anonymous(AbstractHttpConfigurer::disable)
                    .exceptionHandling(AbstractHttpConfigurer::disable)
                    .addFilterAfter(
                            new TrustedHostFilter(accessProperties.trustedHosts(), UNCHECKED_REQUESTS),
                            HeaderWriterFilter.class);
        }
        return http.build();
    }

    /** Disables the per-filter observations, which add overhead to every request and are unused. */
    @Bean
    SecurityObservationSettings securityObservationSettings() {
        return SecurityObservationSettings.noObservations();
    }

    private static void requireApiKey(HttpSecurity http, ApiKeyVerifier verifier) {
        http.authorizeHttpRequests(requests -> requests.requestMatchers(PUBLIC_PATHS)
                        .permitAll()
                        .anyRequest()
                        .access((_, context) -> new AuthorizationDecision(verifier.isAuthorized(context.getRequest()))))
                .exceptionHandling(
                        handling -> handling.authenticationEntryPoint(SecurityConfiguration::sendUnauthorized));
    }

    private static void sendUnauthorized(
            HttpServletRequest request, HttpServletResponse response, AuthenticationException e) throws IOException {
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        response.sendError(
                HttpServletResponse.SC_UNAUTHORIZED,
                "This endpoint requires an API key in the header \"Authorization: Bearer KEY\".");
    }

    /** Writes the headers eagerly, because writing them later races with a response that another thread streams. */
    private static void configureHeaders(HeadersConfigurer<HttpSecurity> headers) {
        headers.defaultsDisabled()
                .contentTypeOptions(Customizer.withDefaults())
                .contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_SECURITY_POLICY))
                .addObjectPostProcessor(new ObjectPostProcessor<HeaderWriterFilter>() {
                    @Override
                    public <O extends HeaderWriterFilter> O postProcess(O filter) {
                        filter.setShouldWriteHeadersEagerly(true);
                        return filter;
                    }
                });
    }
}
