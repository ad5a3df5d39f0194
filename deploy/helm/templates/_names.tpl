{{/* Short enough for a StatefulSet's name with "-postgres". */}}
{{- define "toolgate.name" -}}
{{- $byRelease := contains "toolgate" .Release.Name | ternary .Release.Name (print .Release.Name "-toolgate") -}}
{{- .Values.fullnameOverride | default $byRelease | replace "." "-" | trunc 42 | trimSuffix "-" -}}
{{- end }}

{{- define "toolgate.secretName" -}}
{{- .Values.existingSecret | default (include "toolgate.name" .) -}}
{{- end }}

{{- define "toolgate.image" -}}
{{- include "toolgate.reference" (list . .Values.image) -}}
{{- end }}

{{- define "toolgate.runnerImage" -}}
{{- $inherited := dict "repository" (print .Values.image.repository "-runner") "tag" .Values.image.tag -}}
{{- include "toolgate.reference" (list . (merge (deepCopy .Values.runner.image) $inherited)) -}}
{{- end }}

{{/* Takes the root and an image's values. */}}
{{- define "toolgate.reference" -}}
{{- $image := last . -}}
{{- $image.repository }}{{ if $image.digest }}@{{ $image.digest }}{{ else }}:{{ $image.tag | default (first .).Chart.AppVersion }}{{ end -}}
{{- end }}

{{/* The rest take a list: the root, and the name of a component. */}}

{{- define "toolgate.selector" -}}
app.kubernetes.io/name: toolgate
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "toolgate.metadata" -}}
{{- $ := first . -}}
name: {{ include "toolgate.name" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "toolgate.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end }}
