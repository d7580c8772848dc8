# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up
# Needs an NVIDIA driver and the NVIDIA Container Toolkit.
services:
  montecarlo:
    image: gta-hdis:gpu
    build:
      context: .
      dockerfile: infra/Dockerfile
      args: { EXTRA: gpu }
    mem_limit: 4g
    environment:
      XLA_PYTHON_CLIENT_PREALLOCATE: "false"
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
