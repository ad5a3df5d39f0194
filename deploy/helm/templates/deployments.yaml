{{- range $name, $_ := include "toolgate.services" . | fromYaml }}
{{- $component := list $ $name }}
{{- $service := include "toolgate.service" $component | fromYaml }}
{{- $isRunner := eq $name "runner" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "toolgate.metadata" $component | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "toolgate.metadata" $component | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  {{- if and $isRunner (ne $.Values.runner.storage.accessMode "ReadWriteMany") }}
  # A new pod on another node would wait for the volume, and the old one for the new.
  strategy: { type: Recreate }
  {{- else }}
  # An old pod leaves only once a new one has migrated and is ready.
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  {{- end }}
  selector:
    matchLabels:
      {{- include "toolgate.selector" $component | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "toolgate.selector" $component | fromYaml) $service.podLabels | toYaml | nindent 8 }}
      {{- with $service.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "toolgate.pod" $ | nindent 6 }}
      {{- if $isRunner }}
      {{- include "toolgate.runnerPod" $ | nindent 6 }}
      {{- end }}
      serviceAccountName: {{ include "toolgate.name" $ }}-{{ $name }}
      securityContext:
        {{- toYaml $service.podSecurityContext | nindent 8 }}
      # The pause before SIGTERM, and up to 28 s for running calls.
      terminationGracePeriodSeconds: 40
      {{- range $field, $value := pick $service "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with $service.spread }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "toolgate.selector" $component | nindent 14 }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ $name }}
          image: {{ include ($isRunner | ternary "toolgate.runnerImage" "toolgate.image") $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command:
            - node
            {{- if has $name (list "registry" "discovery") }}
            # No call passes this service, so a smaller young generation than the image's is enough.
            - --max-semi-space-size=4
            {{- end }}
            - dist/services/{{ $name }}/src/main.js
          env:
            {{- include "toolgate.environment" $component | trim | nindent 12 }}
            {{- with $service.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: ops, containerPort: 9464 }
            {{- with $service.port }}
            - { name: http, containerPort: {{ . }} }
            {{- end }}
          # /healthz answers while a migration runs, however long that takes.
          startupProbe: { httpGet: { path: /healthz, port: ops }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: ops }, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: ops }, timeoutSeconds: 3, periodSeconds: 5 }
          {{- if $service.port }}
          # Until the ingress has stopped sending requests here.
          lifecycle: { preStop: { sleep: { seconds: 10 } } }
          {{- end }}
          resources:
            {{- toYaml $service.resources | nindent 12 }}
          {{- include ($isRunner | ternary "toolgate.runnerSecurity" "toolgate.confined") $ | nindent 10 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - { name: toolgate, mountPath: /var/run/toolgate, readOnly: true }
            {{- if $isRunner }}
            {{- include "toolgate.runnerMounts" $ | nindent 12 }}
            {{- end }}
      volumes:
        {{- if $isRunner }}
        {{- include "toolgate.runnerVolumes" $ | nindent 8 }}
        {{- end }}
        - name: toolgate
          projected:
            sources:
              - serviceAccountToken: { path: vault-token, audience: vault, expirationSeconds: 3600 }
              {{- range include "toolgate.authorities" $component | fromYaml }}
              - {{ toJson . }}
              {{- end }}
{{- end }}
