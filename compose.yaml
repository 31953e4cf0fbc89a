# The story stack: five Domains and what surrounds them. Start it with ./up.sh --docker, which
# builds the image and chooses the project's name and ports. deploy/setup.py has the settings.

x-sealed: &sealed
  init: true
  networks: [internal]
  # Two of the Domains' names exist on the internet, so no look-up may leave the stack.
  dns: 127.0.0.1
  dns_opt: ["timeout:1", "attempts:1"]

x-ours: &ours
  <<: *sealed
  image: ${PROJECT:-threadpost}-stack

x-after-setup: &after-setup
  <<: *ours
  depends_on:
    setup: {condition: service_completed_successfully}

x-api: &api
  <<: *after-setup
  command: >-
    threadpost serve --no-worker --host 0.0.0.0 --port 8000 --admin-host 0.0.0.0 --admin-port 9000

x-worker: &worker
  <<: *after-setup
  command: threadpost worker

services:
  setup:
    <<: *ours
    build:
      context: .
      dockerfile: deploy/Dockerfile
      target: stack
      args:
        BASE_IMAGE: ${BASE_IMAGE:-python:3.13-slim}
    command: >-
      python -m deploy.setup ${DATABASE:-sqlite} ${PORT_103MAIL:-8001} ${PORT_EXAMPLE:-8002}
      ${PORT_MAIL_ACME:-8003} ${PORT_ACME:-8004} ${PORT_REGISTRAR:-8005}
    depends_on: [postgres]
    volumes:
      - control:/control
      - 103mail:/homes/103mail
      - example:/homes/example
      - mail-acme:/homes/mail-acme
      - acme:/homes/acme
      - registrar:/homes/registrar

  103mail-api: &103mail
    <<: *api
    entrypoint: with-settings /control/103mail.com.env
    volumes: ["control:/control:ro", "103mail:/homes/103mail"]
  103mail-worker:
    <<: [*worker, *103mail]

  example-api: &example
    <<: *api
    entrypoint: with-settings /control/example.com.env
    volumes: ["control:/control:ro", "example:/homes/example"]
  example-worker:
    <<: [*worker, *example]

  mail-acme-api: &mail-acme
    <<: *api
    entrypoint: with-settings /control/mail.acme.test.env
    volumes: ["control:/control:ro", "mail-acme:/homes/mail-acme"]
  mail-acme-worker:
    <<: [*worker, *mail-acme]

  acme-api: &acme
    <<: *api
    entrypoint: with-settings /control/acme.test.env
    volumes: ["control:/control:ro", "acme:/homes/acme"]
  acme-worker:
    <<: [*worker, *acme]

  registrar-api: &registrar
    <<: *api
    entrypoint: with-settings /control/registrar.test.env
    volumes: ["control:/control:ro", "registrar:/homes/registrar"]
  registrar-worker:
    <<: [*worker, *registrar]

  proxy:
    <<: *after-setup
    command: >-
      python -m deploy.fault_proxy --host 0.0.0.0 --control /control
      103mail.com=103mail-api:8000
      example.com=example-api:8000
      mail.acme.test=mail-acme-api:8000
      acme.test=acme-api:8000
      registrar.test=registrar-api:8000
      peer.test=peer:8000
      *.peer.test=peer:8000
    volumes: ["control:/control:ro"]

  sink:
    <<: *ours
    command: python -m deploy.mail_sink --host 0.0.0.0

  peer:
    <<: *after-setup
    command: python -m deploy.test_peer --host 0.0.0.0 --port 8000 --key-file /control/peer.key
    volumes: ["control:/control"]

  # Up on SQLite too, for the stories in which a Domain moves.
  postgres:
    <<: *sealed
    image: ${POSTGRES_IMAGE:-postgres:17}
    environment:
      POSTGRES_USER: threadpost
      POSTGRES_PASSWORD: threadpost
      POSTGRES_DB: threadpost
    stop_signal: SIGINT
    volumes: ["postgres:/var/lib/postgresql/data"]

  # The only way in, for a person's browser.
  gateway:
    <<: *ours
    networks: [internal, outside]
    command: >-
      python -m deploy.gateway 8026=proxy:8026 4566=sink:4566
      8001=103mail-api:8000 9001=103mail-api:9000
      8002=example-api:8000 9002=example-api:9000
      8003=mail-acme-api:8000 9003=mail-acme-api:9000
      8004=acme-api:8000 9004=acme-api:9000
      8005=registrar-api:8000 9005=registrar-api:9000
    ports:
      - 127.0.0.1:${PORT_PROXY:-8026}:8026
      - 127.0.0.1:${PORT_SINK:-4566}:4566
      - 127.0.0.1:${PORT_103MAIL:-8001}:8001
      - 127.0.0.1:${PORT_103MAIL_ADMIN:-9001}:9001
      - 127.0.0.1:${PORT_EXAMPLE:-8002}:8002
      - 127.0.0.1:${PORT_EXAMPLE_ADMIN:-9002}:9002
      - 127.0.0.1:${PORT_MAIL_ACME:-8003}:8003
      - 127.0.0.1:${PORT_MAIL_ACME_ADMIN:-9003}:9003
      - 127.0.0.1:${PORT_ACME:-8004}:8004
      - 127.0.0.1:${PORT_ACME_ADMIN:-9004}:9004
      - 127.0.0.1:${PORT_REGISTRAR:-8005}:8005
      - 127.0.0.1:${PORT_REGISTRAR_ADMIN:-9005}:9005

  # Started by ./run.sh. It stops, kills and restarts Domains through the engine's socket.
  runner:
    <<: *ours
    profiles: [runner]
    user: ${CALLER:-0:0}
    group_add: ["${ENGINE_GROUP:-0}"]
    working_dir: /checkout
    labels:
      threadpost.one-off: ${PROJECT:-threadpost}
    environment:
      HOME: /tmp
      STACK_DIR: /record
      STACK_IN_RUNNER: "1"
      REQUIRE_ALL: ${REQUIRE_ALL:-}
    volumes:
      - .:/checkout
      - ${STACK_DIR:-./.stack}:/record:ro
      - control:/control
      - ${ENGINE_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock

networks:
  internal: {internal: true}
  outside: {}

volumes:
  control:
  postgres:
  103mail:
  example:
  mail-acme:
  acme:
  registrar:
