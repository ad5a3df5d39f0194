{{- if and .Values.trial.enabled (not .Values.existingSecret) }}
{{- $name := include "toolgate.secretName" . }}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  {{- set (include "toolgate.metadata" (list . "secrets") | fromYaml) "name" $name | toYaml | nindent 2 }}
  # The volumes outlive the release too, and only these passwords open them.
  annotations: { helm.sh/resource-policy: keep }
data:
  admin-key: {{ get $earlier "admin-key" | default (print "tg_admin_" (randAlphaNum 43) | b64enc) | quote }}
  {{- range list "postgres" "registry-database" "discovery-database" "executor-database" "audit-database"
    "registry-nats" "discovery-nats" "executor-nats" "audit-nats" "mcp-edge-nats" }}
  {{ . }}-password: {{ get $earlier (print . "-password") | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
  {{- if include "toolgate.isHosting" . }}
  runner-nats-password: {{ get $earlier "runner-nats-password" | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
