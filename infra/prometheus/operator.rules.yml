groups:
  - name: operator
    rules:
      - alert: ServiceMissing
        expr: >-
          absent(hdis_ready{service="ingest"})
          or absent(hdis_ready{service="signal"})
          or absent(hdis_ready{service="regime"})
          or absent(hdis_ready{service="plateau"})
          or absent(hdis_ready{service="leverage"})
          or absent(hdis_ready{service="montecarlo"})
          or absent(hdis_ready{service="regret"})
          or absent(hdis_ready{service="decision"})
          or absent(hdis_ready{service="memo"})
          or absent(hdis_ready{service="journey"})
          or absent(hdis_ready{service="notify"})
        for: 5m
        labels: { audience: operator }
        annotations: { summary: "{{ $labels.service }} is not running." }
      - alert: ServiceNotReady
        expr: max by (service) (hdis_ready) == 0
        for: 5m
        labels: { audience: operator }
        annotations: { summary: "{{ $labels.service }} cannot reach NATS or its consumer." }
      - alert: ConsumerStuck
        expr: max by (service) (hdis_consumer_lag) > 0
        for: 30m
        labels: { audience: operator }
        annotations: { summary: "{{ $labels.service }} is not clearing its events." }
      - alert: DeadLetters
        expr: max by (service) (hdis_dead_letters) > 0
        labels: { audience: operator }
        annotations: { summary: "{{ $labels.service }} gave up on an event. Run hdis deadletters." }
      - alert: Errors
        expr: sum by (service) (increase(hdis_errors_total[15m])) > 3
        labels: { audience: operator }
        annotations: { summary: "{{ $labels.service }} keeps failing. Read its log." }
      - alert: AssessmentFailed
        expr: sum(increase(hdis_events_published_total{subject="assessment.failed"}[1h])) > 0
        labels: { audience: operator }
        annotations: { summary: "A run gave no decision. Run hdis decide for the reason." }
      - alert: SettingsRefused
        expr: max(hdis_refused_settings_files) > 0
        for: 5m
        labels: { audience: operator }
        annotations: { summary: "A profile or the policy cannot be read. Run hdis decide." }
      - alert: FeedDown
        expr: max by (feed) (hdis_feed_breaker_open) == 1
        for: 1h
        labels: { audience: operator }
        annotations: { summary: "The {{ $labels.feed }} feed is down. Stored data is served." }
      - alert: DataOverdue
        expr: max by (series) (hdis_series_overdue_days{needed="true"}) > 7
        labels: { audience: operator }
        annotations: { summary: "{{ $labels.series }} is over a week overdue. Run hdis status." }
      - alert: NotificationsStuck
        expr: max(hdis_notifications_oldest_waiting_seconds) > 3600
        labels: { audience: operator }
        annotations: { summary: "A notification has waited over an hour. Run hdis notify list." }
