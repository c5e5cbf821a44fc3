# Input for `promtool test rules`. The instance `healthy` must trigger no alert, and `faulty` every alert.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="meepo", instance="healthy"}', values: 1x30 }
      - { series: 'up{job="meepo", instance="faulty"}', values: 0x30 }
      - { series: 'meepo_request_duration_seconds_count{instance="healthy", status="200"}', values: 0+100x30 }
      - { series: 'meepo_request_duration_seconds_count{instance="healthy", status="422"}', values: 0+50x30 }
      - { series: 'meepo_request_duration_seconds_count{instance="healthy", status="500"}', values: 0+1x30 }
      - { series: 'meepo_request_duration_seconds_count{instance="healthy", status="503"}', values: 0+1x30 }
      - { series: 'meepo_request_duration_seconds_count{instance="faulty", status="200"}', values: 0+100x30 }
      - { series: 'meepo_request_duration_seconds_count{instance="faulty", status="500"}', values: 0+10x30 }
      - { series: 'meepo_request_duration_seconds_count{instance="faulty", status="503"}', values: 0+10x30 }
      - { series: 'meepo_stage_duration_seconds_bucket{instance="healthy", stage="queue", le="1.0"}', values: 0+9x30 }
      - { series: 'meepo_stage_duration_seconds_bucket{instance="healthy", stage="queue", le="+Inf"}', values: 0+9x30 }
      - { series: 'meepo_stage_duration_seconds_bucket{instance="faulty", stage="queue", le="30.0"}', values: 0+9x30 }
      - { series: 'meepo_stage_duration_seconds_bucket{instance="faulty", stage="queue", le="+Inf"}', values: 0+9x30 }
      - { series: 'meepo_kernel_fallback{instance="healthy"}', values: 0x30 }
      - { series: 'meepo_kernel_fallback{instance="faulty"}', values: 1x30 }
      - { series: 'meepo_batch_splits_total{instance="healthy"}', values: 0x20 1x10 }
      - { series: 'meepo_batch_splits_total{instance="faulty"}', values: 0+1x30 }
      - { series: 'meepo_worker_replacements_total{instance="healthy"}', values: 1x30 }
      - { series: 'meepo_worker_replacements_total{instance="faulty"}', values: 0x20 1x10 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{ labels: '{instance="faulty"}', value: 7 }]
