# Two workers on one PostgreSQL, at 127.0.0.1:4100 and :4101. See docs/deploying.md.
name: heddle

x-worker: &worker
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  environment:
    HEDDLE_STORE: postgres://heddle:${POSTGRES_PASSWORD}@database/heddle
    HEDDLE_API_KEY: ${HEDDLE_API_KEY:?Set it in .env, to the output of openssl rand -hex 32}
    HEDDLE_SECRET_KEY: ${HEDDLE_SECRET_KEY:?Set it in .env, to the output of openssl rand -hex 32}
    HEDDLE_HOSTS: ${HEDDLE_HOSTS:-}
  volumes:
    - ${HEDDLE_PROJECT:-./examples/support}:/project:ro
    # The embedding model and its vectors, which a new container would otherwise download and compute again.
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  worker-1:
    <<: *worker
    ports: ["127.0.0.1:4100:4100"]

  worker-2:
    <<: *worker
    ports: ["127.0.0.1:4101:4100"]

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: heddle
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, to the output of openssl rand -hex 32}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "heddle"]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
