{{/* The permissions of this release's services. Without the runner, the Secret need not have its password. */}}
{{- define "toolgate.trialNatsUsers" -}}
{{- $all := .Files.Get "files/nats-permissions.json" | fromJson -}}
{{- omit $all (include "toolgate.isHosting" . | empty | ternary "runner" "") | toJson -}}
{{- end }}

{{- define "toolgate.trialNats" -}}
automountServiceAccountToken: false
containers:
  - name: nats
    image: {{ .Values.trial.images.nats | quote }}
    command: [nats-server, --config, /config/nats.conf]
    env:
      - { name: GOGC, value: '400' }
      # NATS reads its configuration at start, so the pod has to change when the permissions do.
      - { name: PERMISSIONS_DIGEST, value: {{ .Files.Get "files/nats-permissions.json" | sha256sum | quote }} }
      # NATS parses a variable as configuration, and would take a password such as 2g7 for a number.
      {{- range $service, $_ := include "toolgate.trialNatsUsers" . | fromJson }}
      {{- $variable := print (upper $service | replace "-" "_") "_PASSWORD" }}
      - {{ include "toolgate.fromSecret" (list $ $variable (print $service "-nats-password")) }}
      - { name: QUOTED_{{ $variable }}, value: '"$({{ $variable }})"' }
      {{- end }}
    readinessProbe: { tcpSocket: { port: 4222 }, periodSeconds: 3 }
    {{- include "toolgate.trialContainer" . | nindent 4 }}
    volumeMounts:
      - { name: data, mountPath: /data }
      - { name: config, mountPath: /config }
volumes:
  - { name: config, configMap: { name: {{ include "toolgate.name" . }}-nats } }
{{- end }}

{{- if .Values.trial.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "toolgate.metadata" (list . "nats") | nindent 2 }}
data:
  nats.conf: |
    listen: "0.0.0.0:4222"
    # A replica that has been cut off gets its share of the calls until two pings are unanswered.
    ping_interval: "10s"
    jetstream {
      store_dir: "/data"
      # Otherwise the limit follows the room that is free at each start, and streams that exceed it are not loaded.
      max_file_store: 1TB
      sync_interval: always
    }
    authorization {
      users: [
        {{- range $service, $permissions := include "toolgate.trialNatsUsers" . | fromJson }}
        {
          user: "toolgate-{{ $service }}"
          password: $QUOTED_{{ upper $service | replace "-" "_" }}_PASSWORD
          permissions: {{ toRawJson $permissions }}
        }
        {{- end }}
      ]
    }
---
{{ include "toolgate.trialServer" (dict "root" . "name" "nats" "port" 4222 "user" 1000
  "claims" (dict "data" .Values.trial.storage.nats) "pod" (include "toolgate.trialNats" .)) }}
{{- end }}
