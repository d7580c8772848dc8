# promtool test rules rules.test.yml
rule_files: [buyer.rules.yml, operator.rules.yml]
evaluation_interval: 5m

tests:
  - name: PlateauReached fires from its edge for three days
    interval: 5m
    input_series:
      - { series: 'hdis_buyer_alert_timestamp_seconds{buyer="default",alert="plateau_reached"}', values: "_x12 3600x1200" }
    alert_rule_test:
      - { eval_time: 30m, alertname: PlateauReached, exp_alerts: [] }
      - eval_time: 2h
        alertname: PlateauReached
        exp_alerts:
          - exp_labels: { audience: buyer, buyer: default }
            exp_annotations: { summary: "Enough signs of a bottom are present to start preparing." }
      - { eval_time: 2h, alertname: InventoryFlat, exp_alerts: [] }
      - { eval_time: 80h, alertname: PlateauReached, exp_alerts: [] }
  - name: InventoryFlat fires from its edge for three days
    interval: 5m
    input_series:
      - { series: 'hdis_buyer_alert_timestamp_seconds{buyer="default",alert="inventory_flat"}', values: "_x12 3600x1200" }
    alert_rule_test:
      - { eval_time: 30m, alertname: InventoryFlat, exp_alerts: [] }
      - eval_time: 2h
        alertname: InventoryFlat
        exp_alerts:
          - exp_labels: { audience: buyer, buyer: default }
            exp_annotations: { summary: "Inventory has stopped rising." }
      - { eval_time: 2h, alertname: PlateauReached, exp_alerts: [] }
      - { eval_time: 80h, alertname: InventoryFlat, exp_alerts: [] }
  - name: RatesStoppedRising fires from its edge for three days
    interval: 5m
    input_series:
      - { series: 'hdis_buyer_alert_timestamp_seconds{buyer="default",alert="rates_stopped_rising"}', values: "_x12 3600x1200" }
    alert_rule_test:
      - { eval_time: 30m, alertname: RatesStoppedRising, exp_alerts: [] }
      - eval_time: 2h
        alertname: RatesStoppedRising
        exp_alerts:
          - exp_labels: { audience: buyer, buyer: default }
            exp_annotations: { summary: "Interest rates have stopped rising." }
      - { eval_time: 2h, alertname: PlateauReached, exp_alerts: [] }
      - { eval_time: 80h, alertname: RatesStoppedRising, exp_alerts: [] }
  - name: a service that goes missing or is not ready
    interval: 1m
    input_series:
      - { series: 'hdis_ready{service="ingest"}', values: "1x40" }
      - { series: 'hdis_ready{service="signal"}', values: "1x40" }
      - { series: 'hdis_ready{service="regime"}', values: "1x40" }
      - { series: 'hdis_ready{service="plateau"}', values: "1x40" }
      - { series: 'hdis_ready{service="leverage"}', values: "1x40" }
      - { series: 'hdis_ready{service="montecarlo"}', values: "1x40" }
      - { series: 'hdis_ready{service="regret"}', values: "1x10 0x30" }
      - { series: 'hdis_ready{service="decision"}', values: "1x40" }
      - { series: 'hdis_ready{service="memo"}', values: "1x10 stale" }
      - { series: 'hdis_ready{service="journey"}', values: "1x40" }
      - { series: 'hdis_ready{service="notify"}', values: "1x40" }
    alert_rule_test:
      - { eval_time: 10m, alertname: ServiceMissing, exp_alerts: [] }
      - { eval_time: 10m, alertname: ServiceNotReady, exp_alerts: [] }
      - eval_time: 25m
        alertname: ServiceMissing
        exp_alerts:
          - exp_labels: { audience: operator, service: memo }
            exp_annotations: { summary: "memo is not running." }
      - eval_time: 25m
        alertname: ServiceNotReady
        exp_alerts:
          - exp_labels: { audience: operator, service: regret }
            exp_annotations: { summary: "regret cannot reach NATS or its consumer." }
  - name: ConsumerStuck
    interval: 1m
    input_series:
      - { series: 'hdis_consumer_lag{service="memo"}', values: "4x60" }
    alert_rule_test:
      - { eval_time: 20m, alertname: ConsumerStuck, exp_alerts: [] }
      - eval_time: 40m
        alertname: ConsumerStuck
        exp_alerts:
          - exp_labels: { audience: operator, service: memo }
            exp_annotations: { summary: "memo is not clearing its events." }
  - name: DeadLetters
    interval: 1m
    input_series:
      - { series: 'hdis_dead_letters{service="signal"}', values: "0x10 1x10" }
    alert_rule_test:
      - { eval_time: 5m, alertname: DeadLetters, exp_alerts: [] }
      - eval_time: 15m
        alertname: DeadLetters
        exp_alerts:
          - exp_labels: { audience: operator, service: signal }
            exp_annotations: { summary: "signal gave up on an event. Run hdis deadletters." }
  - name: Errors
    interval: 1m
    input_series:
      - { series: 'hdis_errors_total{service="memo"}', values: "0x10 1+1x10" }
    alert_rule_test:
      - { eval_time: 10m, alertname: Errors, exp_alerts: [] }
      - eval_time: 20m
        alertname: Errors
        exp_alerts:
          - exp_labels: { audience: operator, service: memo }
            exp_annotations: { summary: "memo keeps failing. Read its log." }
  - name: AssessmentFailed
    interval: 1m
    input_series:
      - { series: 'hdis_events_published_total{service="montecarlo",subject="assessment.failed"}', values: "0x10 1x10" }
    alert_rule_test:
      - { eval_time: 5m, alertname: AssessmentFailed, exp_alerts: [] }
      - eval_time: 15m
        alertname: AssessmentFailed
        exp_alerts:
          - exp_labels: { audience: operator }
            exp_annotations: { summary: "A run gave no decision. Run hdis decide for the reason." }
  - name: SettingsRefused
    interval: 1m
    input_series:
      - { series: 'hdis_refused_settings_files', values: "0x10 1x20" }
    alert_rule_test:
      - { eval_time: 10m, alertname: SettingsRefused, exp_alerts: [] }
      - eval_time: 25m
        alertname: SettingsRefused
        exp_alerts:
          - exp_labels: { audience: operator }
            exp_annotations: { summary: "A profile or the policy cannot be read. Run hdis decide." }
  - name: FeedDown
    interval: 1m
    input_series:
      - { series: 'hdis_feed_breaker_open{feed="crea"}', values: "1x90" }
    alert_rule_test:
      - { eval_time: 30m, alertname: FeedDown, exp_alerts: [] }
      - eval_time: 70m
        alertname: FeedDown
        exp_alerts:
          - exp_labels: { audience: operator, feed: crea }
            exp_annotations: { summary: "The crea feed is down. Stored data is served." }
  - name: DataOverdue
    interval: 1m
    input_series:
      - { series: 'hdis_series_overdue_days{series="sales",needed="true"}', values: "7x10 8x10" }
    alert_rule_test:
      - { eval_time: 5m, alertname: DataOverdue, exp_alerts: [] }
      - eval_time: 15m
        alertname: DataOverdue
        exp_alerts:
          - exp_labels: { audience: operator, series: sales }
            exp_annotations: { summary: "sales is over a week overdue. Run hdis status." }
  - name: NotificationsStuck
    interval: 1m
    input_series:
      - { series: 'hdis_notifications_oldest_waiting_seconds', values: "0+60x70 0x20" }
    alert_rule_test:
      - { eval_time: 55m, alertname: NotificationsStuck, exp_alerts: [] }
      - eval_time: 70m
        alertname: NotificationsStuck
        exp_alerts:
          - exp_labels: { audience: operator }
            exp_annotations: { summary: "A notification has waited over an hour. Run hdis notify list." }
      - { eval_time: 80m, alertname: NotificationsStuck, exp_alerts: [] }
