apiVersion: 1
providers:
  - { name: gta-hdis, type: file, options: { path: /etc/grafana/dashboards } }
