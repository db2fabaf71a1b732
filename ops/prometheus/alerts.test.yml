# promtool test rules ops/prometheus/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: GoldfishDown fires for a stopped node but not for a node that was never up
    interval: 1m
    input_series:
      - {series: 'up{job="goldfish", instance="goldfish:8080"}', values: 1x4 0x10}
      - {series: 'up{job="goldfish-cluster", instance="node-1:8080"}', values: 0x15}
    alert_rule_test:
      - {alertname: GoldfishDown, eval_time: 5m}
      - alertname: GoldfishDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {job: goldfish, instance: "goldfish:8080", severity: critical}
            exp_annotations: {summary: "goldfish:8080 is unreachable."}

  - name: GoldfishSessionsFailing fires after one failure and ignores a counter reset
    interval: 1m
    input_series:
      - {series: 'goldfish_failures_total{job="goldfish"}', values: 0x4 1x14 0x10}
    alert_rule_test:
      - {alertname: GoldfishSessionsFailing, eval_time: 4m}
      - alertname: GoldfishSessionsFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: goldfish, severity: warning}
            exp_annotations: {summary: "A session failed. GET /sessions?status=failed returns the error."}
      - {alertname: GoldfishSessionsFailing, eval_time: 22m}

  - name: GoldfishCallsFailing counts 5xx responses and ignores 4xx responses
    interval: 1m
    input_series:
      - {series: 'http_server_requests_seconds_count{job="goldfish", status="200"}', values: 0+100x25}
      - {series: 'http_server_requests_seconds_count{job="goldfish", status="400"}', values: 0+100x25}
      - {series: 'http_server_requests_seconds_count{job="goldfish", status="503"}', values: 0+1x10 20+10x14}
    alert_rule_test:
      - {alertname: GoldfishCallsFailing, eval_time: 10m}
      - alertname: GoldfishCallsFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: goldfish, severity: critical}
            exp_annotations: {summary: Over 1% of requests return 5xx. Status 503 indicates a disk or database failure.}

  - name: GoldfishQueueStalled fires only if the queue is non-empty and no node dequeues
    interval: 1m
    input_series:
      - {series: 'goldfish_sessions{job="goldfish-cluster", instance="1", status="queued"}', values: 500x30}
      - {series: 'goldfish_queue_wait_seconds_count{job="goldfish-cluster", instance="1"}', values: 7x30}
      - {series: 'goldfish_queue_wait_seconds_count{job="goldfish-cluster", instance="2"}', values: 0+30x15 450x14}
      - {series: 'goldfish_sessions{job="goldfish", status="queued"}', values: 0x30}
      - {series: 'goldfish_sessions{job="goldfish", status="finished"}', values: 9x30}
      - {series: 'goldfish_queue_wait_seconds_count{job="goldfish"}', values: 9x30}
    alert_rule_test:
      - {alertname: GoldfishQueueStalled, eval_time: 15m}
      - alertname: GoldfishQueueStalled
        eval_time: 27m
        exp_alerts:
          - exp_labels: {job: goldfish-cluster, severity: critical}
            exp_annotations: {summary: "Sessions are queued, and none has been assigned to a worker for 10 minutes."}

  - name: GoldfishLiveCallsSlow fires on 99th percentile latency and ignores batches
    interval: 1m
    input_series:
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="steps", le="0.1"}', values: 0+995x10 10850+900x14}
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="steps", le="0.128"}', values: 0+1000x25}
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="steps", le="+Inf"}', values: 0+1000x25}
      # Every request to /outcomes takes 64 to 100 ms.
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="outcomes", le="0.064"}', values: 0x25}
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="outcomes", le="0.1"}', values: 0+1000x25}
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="outcomes", le="0.128"}', values: 0+1000x25}
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="outcomes", le="+Inf"}', values: 0+1000x25}
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="batches", le="0.256"}', values: 0x25}
      - {series: 'goldfish_live_calls_seconds_bucket{job="goldfish", call="batches", le="+Inf"}', values: 0+10x25}
    alert_rule_test:
      - {alertname: GoldfishLiveCallsSlow, eval_time: 10m}
      - alertname: GoldfishLiveCallsSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: goldfish, call: steps, severity: warning}
            exp_annotations: {summary: Over 1% of live requests to /steps take more than 100 ms. Each request blocks on a disk write.}
