groups:
  - name: skerry
    rules:
      - alert: SkerryDown
        expr: up{job="skerry"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Run skerry doctor there."
      - alert: SkerryDatabaseFailing
        expr: increase(skerry_store_errors_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "The database is failing for {{ $labels.instance }}, so residents cannot save. See whether its disk is full."
      - alert: SkerryLoginsFailing
        expr: increase(skerry_logins_total{result="error"}[10m]) > 2
        labels: {severity: critical}
        annotations:
          summary: "Logins to {{ $labels.instance }} fail for reasons of the server's own. Its log names them."
      - alert: SkerryBackupsFailing
        expr: increase(skerry_backup_failures_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Scheduled backups on {{ $labels.instance }} fail. See whether their disk is full."
      - alert: SkerryDiskFilling
        expr: skerry_disk_free_bytes < 256 * 1024 * 1024
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The data folder's disk on {{ $labels.instance }} is nearly full."
      - alert: SkerryInTrouble
        expr: skerry_troubles > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Background work on {{ $labels.instance }} keeps failing. Run skerry doctor there."
      - alert: SkerryPanicked
        expr: increase(skerry_panics_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Some work on {{ $labels.instance }} met a fault in Skerry. Please report the stack in its log."
      - alert: SkerryClockJumped
        expr: increase(skerry_clock_jumps_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} has jumped. See that its time is right."
      - alert: SkerrySheddingConnections
        expr: increase(skerry_http_connections_shed_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has too many HTTP connections. Its log names the address with the most."
      - alert: SkerryRegionsLagging
        expr: histogram_quantile(0.99, rate(skerry_region_tick_seconds_bucket[5m])) > 0.033
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Ticks on {{ $labels.instance }} overrun their 33 ms. Look at the CPU, and at top scripts in the estate tools."
      - alert: SkerryLosingDatagrams
        expr: >-
          (rate(skerry_udp_resends_total[5m]) + rate(skerry_udp_state_lost_total[5m]))
          / ignoring(direction) (rate(skerry_udp_packets_total{direction="out"}[5m]) > 50) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over a tenth of what {{ $labels.instance }} sends to viewers is lost. Its uplink may be full."
