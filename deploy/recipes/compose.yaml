# One Domain on PostgreSQL, behind Caddy. In this folder:
#
#   printf 'DOMAIN=example.org\nPOSTGRES_PASSWORD=%s\n' "$(openssl rand -hex 16)" > .env
#   docker compose build
#   docker compose run --rm api init example.org
#   docker compose run --rm api account add you@example.org
#   docker compose up --detach
#
# To upgrade: `docker compose build`, `docker compose stop api worker`, then `up` again.

x-service: &service
  init: true
  restart: unless-stopped
  logging: {driver: local}

x-threadpost: &threadpost
  <<: *service
  image: threadpost-production
  pull_policy: never
  environment:
    THREADPOST_DATABASE_URL: postgresql://threadpost:${POSTGRES_PASSWORD:?}@postgres/threadpost
    # No port of the API is published, so only the other containers and this host can reach it.
    THREADPOST_TRUSTED_PROXIES: '["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"]'
  volumes: ["data:/data"]
  depends_on:
    postgres: {condition: service_healthy}
  stop_grace_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

services:
  api:
    <<: *threadpost
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
      target: product
      args:
        BASE_IMAGE: ${BASE_IMAGE:-python:3.13-slim}
    command: serve --no-worker --host 0.0.0.0 --port 8000 --admin-host 0.0.0.0 --admin-port 9000
    ports: ["127.0.0.1:${ADMIN_PORT:-9000}:9000"]

  worker:
    <<: *threadpost
    command: worker

  postgres:
    <<: *service
    image: ${POSTGRES_IMAGE:-postgres:17}
    environment:
      POSTGRES_USER: threadpost
      POSTGRES_DB: threadpost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username threadpost
      interval: 2s
      retries: 60

  caddy:
    <<: *service
    image: caddy:2
    environment:
      THREADPOST_DOMAIN: ${DOMAIN:?}
      THREADPOST_UPSTREAM: api:8000
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]

volumes:
  data:
  postgres:
  caddy:
