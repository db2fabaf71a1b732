apiVersion: 1
datasources:
  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
    jsonData:
      # Must equal Prometheus's scrape_interval; Grafana derives $__rate_interval from it.
      timeInterval: 5s
