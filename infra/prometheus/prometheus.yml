global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [buyer.rules.yml, operator.rules.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: [alertmanager:9093]

scrape_configs:
  - job_name: hdis
    # By DNS, so that every replica is scraped.
    dns_sd_configs:
      - names: [ingest, signal, regime, plateau, leverage, montecarlo, regret, decision, memo, journey, notify]
        type: A
        port: 9400
        refresh_interval: 15s
