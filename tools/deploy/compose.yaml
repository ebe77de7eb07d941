# One grid of two servers on PostgreSQL. See docs/running.md.
x-server: &server
  build: ../..
  restart: unless-stopped
  stop_grace_period: 1h # it does not stop while it holds changes that cannot be saved
  depends_on:
    database: {condition: service_healthy}

x-settings: &settings
  SKERRY_DATABASE: postgres://skerry@database/skerry
  PGPASSWORD: ${DATABASE_PASSWORD:?set DATABASE_PASSWORD}
  SKERRY_PUBLIC: ${HOST:?set HOST to the name by which viewers reach this machine}:9000
  SKERRY_METRICS: 0.0.0.0:9900

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: skerry
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=skerry]
      interval: 2s
      retries: 30

  one:
    <<: *server
    environment:
      <<: *settings
      SKERRY_LISTEN: 0.0.0.0:9000
      SKERRY_PEERS: one:9001
    ports: ["9000:9000", "9000-9016:9000-9016/udp"]
    volumes: [one:/data]

  two:
    <<: *server
    environment:
      <<: *settings
      SKERRY_LISTEN: 0.0.0.0:9020
      SKERRY_MACHINE: ${HOST}:9020
      SKERRY_PEERS: two:9021
    ports: ["9020:9020", "9020-9036:9020-9036/udp"]
    volumes: [two:/data]

volumes: {database: {}, one: {}, two: {}}
