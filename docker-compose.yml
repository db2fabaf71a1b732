# docker compose up: Goldfish on :8080, Prometheus on :9090 and Grafana on :3000. See docs/containers.md.
# No service requires a key or a password, so every port is published on 127.0.0.1 only.
name: goldfish

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]

x-goldfish: &goldfish
  <<: *service
  build: .
  cap_drop: [ALL]
  mem_limit: ${GOLDFISH_MEMORY:-2g}
  # Allows running sessions to write their checkpoints.
  stop_grace_period: 30s

x-node: &node
  <<: *goldfish
  profiles: [cluster]
  networks: [default, database]
  environment:
    GOLDFISH_TRUSTED_HOSTS: node-1,node-2
    SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/goldfish
    SPRING_DATASOURCE_USERNAME: goldfish
  depends_on:
    postgres:
      condition: service_healthy

services:
  goldfish:
    <<: *goldfish
    environment:
      GOLDFISH_TRUSTED_HOSTS: goldfish
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["goldfish:/data"]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.16.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./ops/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *service
    image: grafana/grafana:13.3.1
    environment:
      # Anonymous read-only access; no account is created.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/service.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./ops/grafana/datasource.yml:/etc/grafana/provisioning/datasources/goldfish.yml:ro
      - ./ops/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/goldfish.yml:ro
      - ./ops/grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on: [prometheus]

  # docker compose --profile cluster up: adds two nodes, on :8081 and :8082, that share one PostgreSQL.
  node-1:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]

  node-2:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]

  postgres:
    <<: *service
    profiles: [cluster]
    # A newer major version cannot open an existing volume without pg_upgrade.
    image: postgres:17
    environment:
      POSTGRES_USER: goldfish
      # No port is published, and only the nodes share its network.
      POSTGRES_HOST_AUTH_METHOD: trust
    networks: [database]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Uses TCP, because the temporary server that initializes the database listens only on a Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=goldfish]
      interval: 2s
      start_period: 60s

networks:
  database:
    internal: true

volumes:
  goldfish:
  prometheus:
  postgres:
