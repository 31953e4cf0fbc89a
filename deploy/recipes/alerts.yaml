# Prometheus rules, for a scrape job named threadpost. docs/monitoring.md has the job.
groups:
  - name: threadpost
    rules:
      - alert: ThreadpostDown
        expr: up{job="threadpost"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}

      - alert: ThreadpostDatabaseDown
        expr: threadpost_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot reach its database."}

      - alert: ThreadpostWorkerDown
        expr: threadpost_worker_heartbeat_age_seconds > 120
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No worker is running, so no mail leaves."}

      - alert: ThreadpostDiskFull
        expr: threadpost_disk_free_bytes < threadpost_disk_floor_bytes
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} refuses new mail for want of disk."}

      - alert: ThreadpostDiskFilling
        expr: predict_linear(threadpost_disk_free_bytes[6h], 3 * 86400) < threadpost_disk_floor_bytes
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "At this rate {{ $labels.instance }} is full within three days."}

      - alert: ThreadpostFailingRequests
        expr: sum by (instance) (rate(threadpost_responses_total{status=~"5.."}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is failing requests. See its log."}

      - alert: ThreadpostMailStuck
        expr: threadpost_oldest_delivery_age_seconds > 6 * 3600
        labels: {severity: warning}
        annotations: {summary: "A delivery has waited six hours. See `threadpost queue list`."}

      - alert: ThreadpostBackupOld
        expr: threadpost_backup_age_seconds > 36 * 3600
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "There is no backup from the last 36 hours."}
