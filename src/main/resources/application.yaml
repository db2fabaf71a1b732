spring:
  application.name: goldfish
  config.import: classpath:storage.yaml
  main.banner-mode: "off"
  main.log-startup-info: false
  autoconfigure.exclude:
    # ProblemDetailValve handles the errors that occur outside Spring MVC.
    - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
  jackson:
    default-property-inclusion: non_null
    find-and-add-modules: false
  mvc:
    formcontent.filter.enabled: false
    publish-request-handled-events: false
    servlet.load-on-startup: 1
  # Forces revalidation, so that a browser does not mix JavaScript modules of two releases.
  web.resources.cache.cachecontrol.no-cache: true
  web.locale: en
  web.locale-resolver: fixed
  lifecycle.timeout-per-shutdown-phase: 20s

server:
  address: 127.0.0.1
  tomcat:
    max-keep-alive-requests: -1
    # Behind a reverse proxy, the scheme and the Host header may differ from those of the public URL.
    use-relative-redirects: true
    # Many clients send the entire body before they read the response, and would get a broken pipe instead of the 413.
    max-swallow-size: 1GB

management:
  endpoints.web.exposure.include: health, prometheus
  endpoint.health.probes.enabled: true

springdoc:
  api-docs.enabled: true
  # Client generators mishandle nullable maps in OpenAPI 3.1.
  api-docs.version: openapi_3_0
  swagger-ui:
    enabled: true
    try-it-out-enabled: true
    tags-sorter: alpha
    operations-sorter: alpha
    disable-swagger-default-url: true
  default-produces-media-type: application/json
  override-with-generic-response: false

logging:
  level:
    root: warn
    dev.goldfish: info
    org.springframework.web.servlet.PageNotFound: error
    org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver: error
  pattern.console: "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n%wEx"
