# For `promtool test rules`.
rule_files: [../../../deploy/chart/alerts.yaml]
evaluation_interval: 5m
tests:
- interval: 5m
  input_series:
  - {series: 'stowage_loop_stopped{cluster="stuck"}', values: 1x300}
  - {series: 'stowage_loop_stopped{cluster="well"}', values: 1 1 0x298}
  - {series: 'stowage_loop_round_age_seconds{cluster="stuck"}', values: 0+300x300}
  - {series: 'stowage_loop_round_age_seconds{cluster="busy"}', values: 0+300x300}
  - {series: 'stowage_loop_applying{cluster="stuck"}', values: 0x300}
  - {series: 'stowage_loop_applying{cluster="busy"}', values: 1x300}
  - {series: 'stowage_loop_waiting{cluster="stuck"}', values: 0x300}
  - {series: 'stowage_loop_waiting{cluster="busy"}', values: 0x300}
  - {series: 'stowage_loop_saving_promised{cluster="stuck"}', values: 4x300}
  - {series: 'stowage_loop_saving_seen{cluster="stuck"}', values: 0x300}
  - {series: 'stowage_loop_saving_promised{cluster="well"}', values: 4x300}
  - {series: 'stowage_loop_saving_seen{cluster="well"}', values: 3x300}
  - {series: 'stowage_loop_rivals{cluster="busy"}', values: 1x300}
  - {series: 'stowage_loop_paused{cluster="stuck"}', values: 1x300}
  promql_expr_test:
  - expr: count by (alertname, cluster) (ALERTS{alertstate="firing"})
    eval_time: 25h
    exp_samples:
    - {labels: '{alertname="StowageStopped", cluster="stuck"}', value: 1}
    - {labels: '{alertname="StowageRoundsLate", cluster="stuck"}', value: 1}
    - {labels: '{alertname="StowageSavingNotSeen", cluster="stuck"}', value: 1}
    - {labels: '{alertname="StowagePaused", cluster="stuck"}', value: 1}
    - {labels: '{alertname="StowageApplyLong", cluster="busy"}', value: 1}
    - {labels: '{alertname="StowageRival", cluster="busy"}', value: 1}
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 26h
    exp_samples:
    - {labels: '{alertname="StowageAbsent"}', value: 1}
