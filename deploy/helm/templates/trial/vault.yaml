{{- define "toolgate.trialVault" -}}
{{- $name := include "toolgate.name" . -}}
serviceAccountName: {{ $name }}-vault
containers:
  - name: vault
    image: {{ .Values.trial.images.vault | quote }}
    command: [vault, server, -config=/config/vault.hcl]
    # Vault embeds drivers that would otherwise probe cloud metadata addresses.
    env:
      - { name: SNOWFLAKE_DISABLE_PLATFORM_DETECTION, value: 'true' }
      - { name: AWS_EC2_METADATA_DISABLED, value: 'true' }
      - { name: GOGC, value: '400' }
    readinessProbe: { httpGet: { path: /v1/sys/health, port: 8200 }, periodSeconds: 3 }
    {{- include "toolgate.trialContainer" . | nindent 4 }}
    volumeMounts:
      - { name: data, mountPath: /data }
      - { name: config, mountPath: /config }
      - { name: tmp, mountPath: /tmp }
  - name: provisioner
    image: {{ include "toolgate.image" . | quote }}
    imagePullPolicy: {{ .Values.image.pullPolicy }}
    command:
      - toolgate
      - provision
      - trial
      - /keys
      - --secrets=/secrets
      - --postgres={{ $name }}-postgres:5432
      - --vault=http://127.0.0.1:8200
      - --namespace={{ .Release.Namespace }}
      - --prefix={{ $name }}
      - --api-server=https://kubernetes.default.svc:443
      - --ready-file=/tmp/ready
    readinessProbe: { exec: { command: [test, -f, /tmp/ready] }, periodSeconds: 3 }
    {{- include "toolgate.trialContainer" . | nindent 4 }}
    volumeMounts:
      - { name: keys, mountPath: /keys }
      - { name: secrets, mountPath: /secrets }
      - { name: tmp, mountPath: /tmp }
volumes:
  - { name: config, configMap: { name: {{ $name }}-vault } }
  - { name: tmp, emptyDir: {} }
  - name: secrets
    secret:
      secretName: {{ include "toolgate.secretName" . | quote }}
      items:
        {{- range list "postgres" "registry-database" "discovery-database" "executor-database" "audit-database" }}
        - { key: {{ . }}-password, path: {{ . }}-password }
        {{- end }}
{{- end }}

{{- if .Values.trial.enabled }}
{{- $name := include "toolgate.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "toolgate.metadata" (list . "vault") | nindent 2 }}
---
# Lets Vault ask the API server whose token it was shown.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ printf "%s:%s-vault" .Release.Namespace $name | quote }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:auth-delegator' }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}-vault, namespace: {{ .Release.Namespace | quote }} }
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "toolgate.metadata" (list . "vault") | nindent 2 }}
data:
  vault.hcl: |
    storage "file" { path = "/data/vault" }
    listener "tcp" {
      address     = "0.0.0.0:8200"
      tls_disable = true
    }
    api_addr           = "http://127.0.0.1:8200"
    disable_clustering = true
    disable_mlock      = true
---
{{ include "toolgate.trialServer" (dict "root" . "name" "vault" "port" 8200 "user" 1000
  "claims" (dict "data" .Values.trial.storage.vault "keys" .Values.trial.storage.vault) "pod" (include "toolgate.trialVault" .)) }}
{{- end }}
