# docs/reference/helm-chart.md explains how these fit together. No value is a secret.

# What the names of all objects begin with. Default: the release's name, with "-toolgate" unless it has that.
fullnameOverride: ''

# No image is published: build the Dockerfile, and push it to your registry.
image:
  repository: ''
  # Default: the chart's appVersion.
  tag: ''
  # Takes the place of the tag.
  digest: ''
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Has the keys admin-key, <service>-nats-password and <service>-database-password, as `toolgate provision secrets`
# makes them. Each pod gets its own alone. Only the trial works without it.
existingSecret: ''

# What agents and MCP clients reach. Its ingress also leads to the registry's public OAuth routes.
edge:
  url: ''
  # Default: /oauth of this URL if the ingress is enabled, else of the admin URL.
  oauthUrl: ''
  ingress:
    enabled: false
    className: ''
    # Empty: the controller's own certificate.
    tlsSecret: ''
    # For streams that last, and bodies that Toolgate limits by itself. Other controllers ignore these.
    annotations:
      nginx.ingress.kubernetes.io/proxy-buffering: 'off'
      nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'
      nginx.ingress.kubernetes.io/proxy-body-size: '0'
      nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
      nginx.ingress.kubernetes.io/proxy-send-timeout: '3600'

# What people reach: the console, the admin API, approval links and the callbacks of upstream OAuth.
admin:
  url: ''
  ingress:
    enabled: false
    className: ''
    tlsSecret: ''
    annotations:
      nginx.ingress.kubernetes.io/proxy-buffering: 'off'
      nginx.ingress.kubernetes.io/proxy-body-size: '0'
      nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
      nginx.ingress.kubernetes.io/proxy-send-timeout: '3600'

# Each `ca` names a Secret or a ConfigMap with the only authorities to trust for that server. Empty: the public ones.
postgres:
  host: ''
  port: 5432
  database: toolgate
  tls: true
  # verify-ca is for a database whose certificate does not name `host`. It needs a `ca` that signs for that database alone.
  sslMode: verify-full
  ca: { secret: '', configMap: '', key: ca.crt }

nats:
  hosts: []
  port: 4222
  # Each service logs in as <user>-<service>. `toolgate provision nats` prints those users.
  user: toolgate
  # Of the streams and buckets that Toolgate creates.
  replicas: 3
  tls: true
  ca: { secret: '', configMap: '', key: ca.crt }

vault:
  address: ''
  # Vault's, not Kubernetes'.
  namespace: ''
  authMount: kubernetes
  ca: { secret: '', configMap: '', key: ca.crt }

# Further authorities to trust for upstreams, the identity provider and the collector.
extraCa: { secret: '', configMap: '', key: ca.crt }

# Hosts stdio servers. Its pod needs more than the baseline profile allows: see docs/reference/helm-chart.md#the-runner.
runner:
  enabled: false
  # The Dockerfile's target `runner`. Default: image.repository with "-runner", and image.tag.
  image: { repository: '', tag: '', digest: '' }
  runtimeClassName: ''
  # hostUsers: false with procMount: Unmasked, so that a sandbox can have its own /proc.
  userNamespace: true
  # The runtime's default profiles forbid namespaces and mounts. Name Localhost profiles if your nodes have them.
  seccompProfile: { type: Unconfined }
  appArmorProfile: { type: Unconfined }
  # Packages, homes and logs. More than one replica needs ReadWriteMany.
  storage: { size: 10Gi, storageClass: '', accessMode: ReadWriteOnce, existingClaim: '' }
  # What admins may mount into a server, for example:
  # - { path: /srv/share, writable: false, volume: { persistentVolumeClaim: { claimName: share } } }
  mounts: []

# For every service, from docs/reference/configuration.md: for example TOOLGATE_EGRESS_ALLOW: [10.20.0.0/16].
settings: {}

telemetry:
  # Traces go there over OTLP/HTTP.
  otlpEndpoint: ''
  # Needs the Prometheus operator.
  podMonitor:
    enabled: false
    interval: 30s
    labels: {}

# For each service, unless it says otherwise under `services`.
defaults:
  # Without autoscaling.
  replicas: 2
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 10, cpuPercent: 70 }
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  # Over these topologies, where the cluster has room.
  spread: [topology.kubernetes.io/zone, kubernetes.io/hostname]
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    # Twice TOOLGATE_MEMORY_BUDGET_BYTES: the budget, and as much again for the code, the state and small calls.
    limits: { memory: 1Gi }
  # Set runAsUser and runAsGroup to null where the cluster assigns them.
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    seccompProfile: { type: RuntimeDefault }
  # Kubernetes env entries, for a setting that is a secret.
  env: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''

services:
  registry: {}
  discovery: {}
  executor:
    autoscaling: { enabled: true }
    resources:
      requests: { cpu: 250m }
  audit: {}
  mcp-edge:
    autoscaling: { enabled: true }
    resources:
      requests: { cpu: 250m }
  # With runner.enabled.
  runner:
    replicas: 1
    autoscaling: { enabled: false }
    resources:
      requests: { cpu: 250m, memory: 1Gi }
      # Every hosted server counts toward this.
      limits: { memory: 4Gi }
    podSecurityContext: { fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch }

networkPolicy:
  enabled: true
  # Peers that may connect. An empty list lets anybody.
  from:
    # Reaches the registry too while the edge's ingress is enabled, for the OAuth routes.
    edge: []
    admin: []
    metrics: [{ namespaceSelector: {} }]
  # Peers where your servers are. Required, since "anywhere on that port" would be a way out for every service.
  servers:
    postgres: []
    nats: []
    vault: []
  # Egress rules. An empty list allows nothing.
  egress:
    # Every service.
    dns:
      - to: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } } }]
        ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    # Every service; required with telemetry.otlpEndpoint.
    collector: []
    # Discovery, the executor and the runner: servers, providers, webhooks, audit sinks and packages.
    upstreams:
      - to: &public
          - ipBlock:
              cidr: 0.0.0.0/0
              except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
          - ipBlock: { cidr: '2000::/3' }
    # The same three, besides: what TOOLGATE_EGRESS_ALLOW permits, or your proxy.
    privateUpstreams: []
    # The registry: the identity provider, and the metadata documents of clients.
    signIn:
      - to: *public
        ports: [{ port: 443, protocol: TCP }]

# Adds one PostgreSQL, NATS and Vault, without TLS, and ignores `postgres`, `nats` and `vault`. Not for production.
trial:
  enabled: false
  images:
    postgres: postgres:18
    nats: nats:2.11-alpine
    # Not 2.0.1, whose program does not start without the capability IPC_LOCK.
    vault: hashicorp/vault:2.0.2
  # Empty: the cluster's default.
  storageClass: ''
  storage: { postgres: 8Gi, nats: 4Gi, vault: 1Gi }
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 1Gi }
  # Vault asks the API server about tokens, and a network policy sees the port behind its Service.
  apiServerPorts: [443, 6443, 8443, 16443]
