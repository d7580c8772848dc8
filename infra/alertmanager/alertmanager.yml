# Alerts show at http://127.0.0.1:9093. To have them sent, add a webhook or e-mail to a receiver: see docs/operators/running.md.
route:
  receiver: operator
  group_by: [alertname]
  repeat_interval: 24h
  routes:
    - matchers: ['audience="buyer"']
      receiver: buyer
      group_by: [alertname, buyer]
      repeat_interval: 96h # longer than a market alert fires, so each is sent once

receivers:
  - name: buyer
  - name: operator
