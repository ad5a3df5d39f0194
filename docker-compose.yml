# The whole of Toolgate on one machine: see docs/guides/compose.md. Settings go in a file .env beside this one.
name: toolgate

x-confined: &confined
  user: '1000:1000'
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  restart: unless-stopped
  networks: [servers]

x-toolgate: &toolgate
  <<: *confined
  image: toolgate:local
  # Only `init` builds it. Whatever a registry has under that name is not Toolgate.
  pull_policy: never

x-health: &health
  interval: 5s
  timeout: 5s
  start_period: 3m

x-service: &service
  <<: *toolgate
  depends_on:
    provisioner: { condition: service_healthy }
    nats: { condition: service_started }
  networks: [servers, outside]
  env_file: [{ path: .env, required: false }]
  environment:
    TOOLGATE_LISTEN_HOST: 0.0.0.0
    # Inside the containers. The same names in .env move the published ports.
    TOOLGATE_ADMIN_PORT: 8080
    TOOLGATE_EDGE_PORT: 8081
    TOOLGATE_OPS_PORT: 9464
    TOOLGATE_ADMIN_URL: ${TOOLGATE_ADMIN_URL:-http://127.0.0.1:${TOOLGATE_ADMIN_PORT:-8080}}
    TOOLGATE_EDGE_URL: ${TOOLGATE_EDGE_URL:-http://127.0.0.1:${TOOLGATE_EDGE_PORT:-8081}}
    TOOLGATE_HOSTED_HIDDEN: /toolgate,${TOOLGATE_HOSTED_HIDDEN:-}
    TOOLGATE_ALLOWED_HOSTS: mcp-edge,${TOOLGATE_ALLOWED_HOSTS:-}
    TOOLGATE_EGRESS_DENY: registry:8080,mcp-edge:8081,${TOOLGATE_EGRESS_DENY:-}
  extra_hosts: ['host.docker.internal:host-gateway']
  healthcheck:
    <<: *health
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
  # A service finishes its running calls for up to 28 s.
  stop_grace_period: 30s

services:
  init:
    <<: *toolgate
    build: .
    command: [toolgate, provision, compose-init, /volumes]
    restart: 'no'
    volumes:
      - home:/volumes/home
      - postgres-password:/volumes/postgres-password
      - nats:/volumes/nats
      - vault:/volumes/vault

  postgres:
    image: postgres:18
    depends_on: &after-init
      init: { condition: service_completed_successfully }
    # Otherwise a failed statement is logged whole, and the one that sets a role's password holds it.
    command: [postgres, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_DB: toolgate
      POSTGRES_PASSWORD_FILE: /toolgate/password
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256 --encoding=UTF8 --locale=C
    volumes: ['postgres:/var/lib/postgresql', 'postgres-password:/toolgate:ro']
    shm_size: 256m
    security_opt: ['no-new-privileges:true']
    restart: unless-stopped
    networks: [servers]

  nats:
    <<: *confined
    image: nats:2.11-alpine
    depends_on: *after-init
    entrypoint: [nats-server, --config, /toolgate/nats.conf]
    environment:
      # As for Vault.
      GOGC: '400'
    volumes: ['nats:/toolgate']
    networks: [servers, hosting]
    # NATS reads its users at start. `npm run generate` changes this with their permissions, so that `up` replaces the container.
    labels: { toolgate.permissions: '326fb778f41ecb6b' }

  vault:
    <<: *confined
    # Not 2.0.1, whose program does not start without the capability IPC_LOCK.
    image: hashicorp/vault:2.0.2
    depends_on: *after-init
    entrypoint: [vault, server, -config=/toolgate/vault.json]
    environment:
      # Vault embeds drivers that would otherwise probe cloud metadata addresses.
      SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true'
      AWS_EC2_METADATA_DISABLED: 'true'
      # Its heap is small, so at Go's own pace it would spend much of a request on collecting it.
      GOGC: '400'
    volumes: ['vault:/toolgate']
    networks: [servers, hosting]

  provisioner:
    <<: *toolgate
    depends_on: [postgres, vault]
    command:
      - toolgate
      - provision
      - compose
      - /volumes
      - --postgres=postgres:5432
      - --nats=nats:4222
      - --vault=http://vault:8200
      - --admin-url=http://registry:8080
      - --edge-url=http://mcp-edge:8081
      - --ready-file=/tmp/ready
    environment:
      TOOLGATE_HOME: /volumes/home
    volumes:
      - home:/volumes/home
      - registry:/volumes/registry
      - discovery:/volumes/discovery
      - executor:/volumes/executor
      - audit:/volumes/audit
      - mcp-edge:/volumes/mcp-edge
      - runner:/volumes/runner
    healthcheck:
      <<: *health
      test: [CMD, test, -f, /tmp/ready]

  registry:
    <<: *service
    command: [node, --max-semi-space-size=4, --env-file=/toolgate/env, dist/services/registry/src/main.js]
    volumes: ['registry:/toolgate:ro']
    ports: ['${TOOLGATE_PUBLISH_HOST:-127.0.0.1}:${TOOLGATE_ADMIN_PORT:-8080}:8080']

  discovery:
    <<: *service
    command: [node, --max-semi-space-size=4, --env-file=/toolgate/env, dist/services/discovery/src/main.js]
    volumes: ['discovery:/toolgate:ro']

  executor:
    <<: *service
    command: [node, --env-file=/toolgate/env, dist/services/executor/src/main.js]
    volumes: ['executor:/toolgate:ro']

  audit:
    <<: *service
    command: [node, --env-file=/toolgate/env, dist/services/audit/src/main.js]
    volumes: ['audit:/toolgate:ro']

  mcp-edge:
    <<: *service
    command: [node, --env-file=/toolgate/env, dist/services/mcp-edge/src/main.js]
    volumes: ['mcp-edge:/toolgate:ro']
    ports: ['${TOOLGATE_PUBLISH_HOST:-127.0.0.1}:${TOOLGATE_EDGE_PORT:-8081}:8081']

  # Off unless .env has COMPOSE_PROFILES=hosting and TOOLGATE_HOSTING=on.
  runner:
    <<: *service
    profiles: [hosting]
    image: toolgate-runner:local
    build: { context: ., target: runner }
    # Collects the processes that a sandbox has orphaned.
    init: true
    # Docker's default profiles forbid namespaces and mounts, and a masked /proc keeps a sandbox from having its own.
    security_opt: ['no-new-privileges:true', seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    command: [node, --env-file=/toolgate/env, dist/services/runner/src/main.js]
    volumes: ['runner:/toolgate:ro', 'hosted:/var/lib/toolgate']
    networks: [hosting, outside]

networks:
  servers: { internal: true }
  # NATS and Vault, without PostgreSQL.
  hosting: { internal: true }
  outside: {}

volumes:
  # What a backup needs. `home` has every secret, Vault's unseal key among them.
  home: {}
  postgres: {}
  nats: {}
  vault: {}
  hosted: {}
  # Written anew from `home` at each start.
  postgres-password: {}
  registry: {}
  discovery: {}
  executor: {}
  audit: {}
  mcp-edge: {}
  runner: {}
