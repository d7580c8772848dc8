# `docker compose up` runs on real data; `HDIS_SAMPLE=1 docker compose up` on the synthetic sample.
name: gta-hdis

x-kept-running: &kept-running
  restart: unless-stopped
  stop_grace_period: 30s # a service drains for up to 18
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-environment: &environment
  HDIS_HOME: /data
  HDIS_SAMPLE: ${HDIS_SAMPLE:-0}
  HDIS_OFFLINE: ${HDIS_OFFLINE:-0}
  HDIS_POLICY: /policy/policy.toml
  HDIS_NATS_URL: nats://nats:4222
  HDIS_NATS_PASSWORD_FILE: /secrets/nats-password
  HDIS_METRICS_HOST: 0.0.0.0
  HDIS_METRICS_PORT: "9400"
  HDIS_LLM_BASE_URL: ${HDIS_LLM_BASE_URL:-}
  HDIS_LLM_MODEL: ${HDIS_LLM_MODEL:-}
  HDIS_LLM_API_KEY: ${HDIS_LLM_API_KEY:-}
  HDIS_LLM_REASONING_EFFORT: ${HDIS_LLM_REASONING_EFFORT:-}

x-hdis: &hdis
  image: gta-hdis:local # built once, by `setup`
  pull_policy: never
  user: ${HDIS_UID:-1000}:${HDIS_GID:-1000}
  init: true
  cap_drop: [ALL]
  environment: *environment
  # Any other HDIS_ setting can go in .env.
  env_file: [{ path: .env, required: false }]
  extra_hosts: ["host.docker.internal:host-gateway"]
  volumes:
    - stores:/data
    - secrets:/secrets:ro
    - ./home/policy:/policy:ro
    - &buyers ./home/buyers:/data/buyers
    - &inbox ./home/inbox:/data/inbox
    - &memos ./home/memos:/data/memos
    - &sample-buyers ./home/sample/buyers:/data/sample/buyers
    - &sample-memos ./home/sample/memos:/data/sample/memos
    - &files ./home/files:/files
  depends_on:
    setup: { condition: service_completed_successfully }

x-service: &service
  <<: [*hdis, *kept-running]
  mem_limit: 384m
  depends_on:
    setup: { condition: service_completed_successfully }
    nats: { condition: service_healthy }
  healthcheck: &healthcheck
    test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:9400/readyz', timeout=3)"]
    interval: 15s
    timeout: 5s
    retries: 4
    start_period: 60s

services:
  setup: # makes the NATS password and hands the volumes to the services' user, then exits
    image: gta-hdis:local
    pull_policy: never
    build: { context: ., dockerfile: infra/Dockerfile }
    user: "0:0"
    network_mode: none
    mem_limit: 128m
    entrypoint: [python, -m, hdis.operate.compose_setup]
    environment:
      <<: *environment
      HDIS_UID: ${HDIS_UID:-1000}
      HDIS_GID: ${HDIS_GID:-1000}
      HDIS_FILES: /files
    volumes: [stores:/data, secrets:/secrets, *buyers, *inbox, *memos, *sample-buyers, *sample-memos, *files]

  nats:
    <<: *kept-running
    image: nats:2.11.15-alpine
    # The sample has a store of its own. Version 1 kept its streams in the default account's folder.
    entrypoint: [sh, -ec]
    command:
      - |
        store="/data/sample-${HDIS_SAMPLE:-0}"
        old="$$store/jetstream/\$$G" new="$$store/jetstream/HDIS"
        if grep -q ^accounts /etc/nats/secrets/access.conf && [ -d "$$old" ] && [ ! -e "$$new" ]; then mv "$$old" "$$new"; fi
        exec nats-server --config /etc/nats/nats.conf --store_dir "$$store"
    mem_limit: 512m
    ports: ["127.0.0.1:4222:4222"]
    volumes:
      - ./infra/nats/nats.conf:/etc/nats/nats.conf:ro
      - secrets:/etc/nats/secrets:ro
      - nats:/data
    depends_on:
      setup: { condition: service_completed_successfully }
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  ingest: { <<: *service, command: [serve, ingest], mem_limit: 1g }
  signal: { <<: *service, command: [serve, signal] }
  regime: { <<: *service, command: [serve, regime] }
  plateau: { <<: *service, command: [serve, plateau] }
  leverage: { <<: *service, command: [serve, leverage] }
  montecarlo: { <<: *service, command: [serve, montecarlo], mem_limit: 1536m }
  regret: { <<: *service, command: [serve, regret] }
  decision: { <<: *service, command: [serve, decision] }
  memo: { <<: *service, command: [serve, memo] }
  journey: { <<: *service, command: [serve, journey] }
  notify: { <<: *service, command: [serve, notify] }

  web:
    <<: [*hdis, *kept-running]
    command: [web, --host, 0.0.0.0, --port, "8470"]
    mem_limit: 1536m
    # With no password, the page opens only while it is published on loopback.
    environment:
      <<: *environment
      HDIS_WEB_PUBLISHED_ON: ${HDIS_WEB_PUBLISHED_ON:-127.0.0.1}
    ports: ["${HDIS_WEB_PUBLISHED_ON:-127.0.0.1}:8470:8470"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8470/healthz', timeout=3)"]

  hdis: # docker compose run --rm hdis decide
    <<: *hdis
    profiles: [commands]
    command: [status]
    working_dir: /files # so that a file named in a command is one in home/files
    mem_limit: 2g

  prometheus:
    <<: *kept-running
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus, --storage.tsdb.retention.time=90d]
    mem_limit: 512m
    ports: ["127.0.0.1:9090:9090"]
    volumes: [./infra/prometheus:/etc/prometheus:ro, prometheus:/prometheus]
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    <<: *kept-running
    image: prom/alertmanager:v0.28.1
    command: [--config.file=/etc/alertmanager/alertmanager.yml, --storage.path=/alertmanager, --cluster.listen-address=]
    mem_limit: 128m
    ports: ["127.0.0.1:9093:9093"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes: [./infra/alertmanager:/etc/alertmanager:ro, alertmanager:/alertmanager]
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9093/-/ready"]

  grafana:
    <<: *kept-running
    image: grafana/grafana:12.1.1
    mem_limit: 512m
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/buyer.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./infra/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./infra/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./infra/grafana/dashboards:/etc/grafana/dashboards:ro
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  stores:
  secrets:
  nats:
  prometheus:
  alertmanager:
