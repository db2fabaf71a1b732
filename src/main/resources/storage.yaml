goldfish:
  data: ${user.home}/.goldfish

spring:
  datasource:
    url: jdbc:sqlite:${goldfish.data}/goldfish.db
    # For PostgreSQL only.
    hikari:
      connection-timeout: 3000
      validation-timeout: 1000
      # Releases the locks of a node that hangs inside a transaction.
      connection-init-sql: set idle_in_transaction_session_timeout = '10s'
      data-source-properties:
        socketTimeout: 30
  flyway:
    # A schema that has unrelated tables gets all migrations too.
    baseline-on-migrate: true
    baseline-version: 0
  task.scheduling.pool.size: 4

management:
  health.db.enabled: false
  endpoint.health.group.readiness.include: readinessState, storage
