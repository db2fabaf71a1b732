apiVersion: 1
providers:
  - name: Goldfish
    type: file
    options:
      path: /etc/grafana/dashboards
