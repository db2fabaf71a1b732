groups:
  - name: goldfish
    rules:
      - alert: GoldfishDown
        # Matches only nodes that were up in the last 7 days, so an unused Compose profile does not fire.
        expr: up{job=~"goldfish.*"} == 0 and max_over_time(up[7d]) == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} is unreachable."

      - alert: GoldfishSessionsFailing
        expr: sum by (job) (increase(goldfish_failures_total[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A session failed. GET /sessions?status=failed returns the error.

      - alert: GoldfishCallsFailing
        expr: |
          sum by (job) (rate(http_server_requests_seconds_count{job=~"goldfish.*", status=~"5.."}[5m]))
            / sum by (job) (rate(http_server_requests_seconds_count[5m])) > 0.01
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Over 1% of requests return 5xx. Status 503 indicates a disk or database failure.

      - alert: GoldfishQueueStalled
        # A time slice lasts a few seconds, so the dequeue count increases even when the queue is long.
        expr: |
          max by (job) (goldfish_sessions{status="queued"}) > 0
            unless sum by (job) (increase(goldfish_queue_wait_seconds_count[5m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Sessions are queued, and none has been assigned to a worker for 10 minutes.

      - alert: GoldfishLiveCallsSlow
        # The threshold must be a bucket boundary, because histogram_quantile interpolates within a bucket.
        expr: histogram_quantile(0.99, sum by (job, call, le) (rate(goldfish_live_calls_seconds_bucket{call!="batches"}[5m]))) > 0.1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Over 1% of live requests to /{{ $labels.call }} take more than 100 ms. Each request blocks on a disk write.
