apiVersion: 1
providers:
  - name: MEEPO
    type: file
    options:
      path: /etc/grafana/dashboards
