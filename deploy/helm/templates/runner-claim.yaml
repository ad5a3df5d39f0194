{{- if and (include "toolgate.isHosting" .) (not .Values.runner.storage.existingClaim) }}
{{- $storage := .Values.runner.storage }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "toolgate.metadata" (list . "runner") | nindent 2 }}
  # The homes in it are people's data, which switching the runner off must not destroy.
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [{{ $storage.accessMode }}]
  {{- with $storage.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: { requests: { storage: {{ quote $storage.size }} } }
{{- end }}
