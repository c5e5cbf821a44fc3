global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: meepo
    authorization:
      credentials_file: /api_key
    static_configs:
      - targets: ["meepo:8000"]
