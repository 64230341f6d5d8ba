# A whole site. Copy example.env to .env and fill it in, then: docker compose up --detach --build --wait
# All that lasts is in PostgreSQL's volume and in .env. See docs/operators/deploy.md.
name: goldsmith

x-logging: &logging
  driver: local  # Docker's default never rotates its files.

x-goldsmith: &goldsmith
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-environment: &environment
  DATABASE_URL: postgresql://goldsmith:${POSTGRES_PASSWORD:?Set it in .env}@postgres:5432/goldsmith
  GOLDSMITH_LOG_FORMAT: ${GOLDSMITH_LOG_FORMAT:-json}

x-site: &site
  <<: *goldsmith
  env_file: .env
  environment:
    <<: *environment
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
    GOLDSMITH_SECRET_KEY: ${GOLDSMITH_SECRET_KEY:?Set it in .env}

x-checks: &checks
  interval: 15s
  timeout: 10s
  retries: 3
  start_period: 2m  # The first process to start brings the database up to date, and the others wait for it.

services:
  web:
    <<: *site
    command: [goldsmith, serve, --no-worker, --host, 0.0.0.0, --port, "8000", --processes, "${WEB_PROCESSES:-2}"]
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *checks
      test: [CMD, curl, --silent, --show-error, --fail-with-body, --noproxy, "*", "http://127.0.0.1:8000/healthz/web"]

  validation:
    <<: *site
    command: [goldsmith, worker, --queue, validation]
    stop_grace_period: 1m
    healthcheck:
      <<: *checks
      test: [CMD, goldsmith, health, --queue, validation]

  trials:
    <<: *site
    command: [goldsmith, worker, --queue, trials]
    stop_grace_period: 1m
    cpu_shares: 256  # A quarter of the others' weight, which counts only while the cores are all busy.
    healthcheck:
      <<: *checks
      test: [CMD, goldsmith, health, --queue, trials]

  # Agents talk to it, so it is given neither the secret key nor the keys of models.
  gym:
    <<: *goldsmith
    command: [goldsmith, gym, --host, 0.0.0.0, --port, "8010"]
    environment:
      <<: *environment
      GOLDSMITH_GYM_TOKEN: ${GOLDSMITH_GYM_TOKEN:?Set it in .env}
    ports: ["${GYM_ADDRESS:-127.0.0.1:8010}:8010"]
    healthcheck:
      <<: *checks
      test: [CMD, curl, --silent, --show-error, --fail-with-body, --noproxy, "*", "http://127.0.0.1:8010/healthz"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    logging: *logging
    shm_size: 256mb
    environment:
      POSTGRES_USER: goldsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      # Over TCP, on which the server that sets up a new volume does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, goldsmith]

  # It holds a cache and the ids of jobs, which are sent again if it loses them, so it saves nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, -h, 127.0.0.1, -p, "6379", ping]

volumes:
  postgres:
