groups:
  - name: meepo
    rules:
      - alert: MeepoDown
        expr: up{job="meepo"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The service is unreachable, or rejects the API key that Prometheus sends.

      - alert: MeepoFailing
        expr: >-
          sum by (instance) (rate(meepo_request_duration_seconds_count{status=~"5..", status!="503"}[5m]))
          > 0.05 * sum by (instance) (rate(meepo_request_duration_seconds_count[5m]))
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of requests fail or time out. See the server log for the causes.

      - alert: MeepoOverloaded
        expr: >-
          sum by (instance) (rate(meepo_request_duration_seconds_count{status="503"}[5m]))
          > 0.05 * sum by (instance) (rate(meepo_request_duration_seconds_count[5m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of requests are rejected with 503. Add a device, or reduce the request rate.

      - alert: MeepoQueueSlow
        expr: histogram_quantile(0.95, rate(meepo_stage_duration_seconds_bucket{stage="queue"}[5m])) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The 95th percentile of the queue wait exceeds 10 s.

      - alert: MeepoKernelFallback
        expr: meepo_kernel_fallback == 1
        labels: { severity: warning }
        annotations:
          summary: A device fell back to the slower reference backend. /readyz gives the reason.

      - alert: MeepoBatchesSplit
        expr: increase(meepo_batch_splits_total[15m]) > 3
        labels: { severity: warning }
        annotations:
          summary: Batches are failing and being split for retry. Free device memory, or lower MEEPO_BATCH_VOXELS.

      - alert: MeepoWorkerReplaced
        expr: increase(meepo_worker_replacements_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A worker failed or lost its device, and was restarted. See the server log for the cause.
