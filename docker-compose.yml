# Runs the service on every GPU of this host, with Prometheus and Grafana. docs/gpu.md lists the variables.
name: meepo

services:
  meepo:
    build:
      context: .
      target: ${MEEPO_TARGET:-gpu}
    image: meepo:${MEEPO_TARGET:-gpu}
    pull_policy: build
    ports: ["${MEEPO_BIND:-127.0.0.1}:${MEEPO_PUBLISHED_PORT:-8000}:8000"]
    env_file: [{ path: .env, required: false }]  # optional MEEPO_* server settings
    environment:
      MEEPO_API_KEY: ${MEEPO_API_KEY:-}
      MEEPO_METRICS_KEY: ${MEEPO_METRICS_KEY:-}
      MEEPO_PUBLISHED_HOST: ${MEEPO_BIND:-127.0.0.1}  # any other than loopback needs an API key
      MEEPO_HOST: 0.0.0.0
      MEEPO_PORT: 8000
    volumes: ["state:/var/lib/meepo"]  # stores jobs and compiled Triton kernels
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]
    init: true
    stop_grace_period: 15m  # time to finish accepted requests and running jobs; an idle server stops at once
    shm_size: 8gb  # the data loaders of `meepo train` pass batches through /dev/shm, whose default is 64 MB
    <<: &service_defaults
      restart: unless-stopped
      cap_drop: [ALL]
      security_opt: ["no-new-privileges:true"]
      logging: { driver: local }  # this driver rotates log files

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["${MONITORING_BIND:-127.0.0.1}:9090:9090"]
    volumes: ["./docker/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    configs: [{ source: api_key, target: /api_key }]
    environment:
      # Compose recreates a container if its environment changes, but not if the content of a config does.
      SCRAPE_KEY: &scrape_key ${MEEPO_METRICS_KEY:-${MEEPO_API_KEY:-unused}}
    <<: *service_defaults

  # Grafana has no accounts. Anyone who can reach its port has anonymous, read-only access.
  grafana:
    image: grafana/grafana:12.1.0
    ports: ["${MONITORING_BIND:-127.0.0.1}:3000:3000"]
    environment:
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_SNAPSHOTS_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/meepo.json
    volumes:
      - ./docker/grafana/datasource.yml:/etc/grafana/provisioning/datasources/meepo.yml:ro
      - ./docker/grafana/provider.yml:/etc/grafana/provisioning/dashboards/meepo.yml:ro
      - ./docker/grafana/dashboard.json:/etc/grafana/dashboards/meepo.json:ro
    depends_on: [prometheus]
    <<: *service_defaults

configs:
  api_key:
    content: *scrape_key  # Prometheus sends it to /metrics. A server without a key ignores it.

volumes:
  state:
  prometheus:
