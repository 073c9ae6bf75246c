groups:
- name: stowage
  rules:
  - alert: StowageStopped
    expr: stowage_loop_stopped == 1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The loop of {{ $labels.cluster }} has stopped itself. `stowage status` says why.
  - alert: StowageAbsent
    expr: absent(stowage_loop_round_age_seconds)
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: No loop reports a round. If one was killed during an apply, new pods may be held at its gate.
  - alert: StowageRoundsLate
    expr: stowage_loop_round_age_seconds > 3600 and stowage_loop_applying == 0 and stowage_loop_waiting == 0
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: The loop of {{ $labels.cluster }} has had no round for an hour. Its log says why.
  - alert: StowageApplyLong
    expr: stowage_loop_applying == 1
    for: 4h
    labels: {severity: warning}
    annotations:
      summary: The loop of {{ $labels.cluster }} has been applying for four hours.
  - alert: StowageSavingNotSeen
    expr: stowage_loop_saving_seen < stowage_loop_saving_promised / 2 and stowage_loop_saving_promised > 0
    for: 2h
    labels: {severity: info}
    annotations:
      summary: The price of {{ $labels.cluster }} fell by under half of what was promised. Are emptied nodes removed?
  - alert: StowageRival
    expr: stowage_loop_rivals > 0
    for: 1h
    labels: {severity: info}
    annotations:
      summary: Another tool also consolidates {{ $labels.cluster }}. `stowage status` names it.
  - alert: StowagePaused
    expr: stowage_loop_paused == 1
    for: 24h
    labels: {severity: info}
    annotations:
      summary: The loop of {{ $labels.cluster }} has been paused for a day.
