global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# One job per database: all nodes of a job report the same session counts.
scrape_configs:
  - job_name: goldfish
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["goldfish:8080"]

  # These targets are down, without an alert, unless the Compose profile "cluster" is active.
  - job_name: goldfish-cluster
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["node-1:8080", "node-2:8080"]
