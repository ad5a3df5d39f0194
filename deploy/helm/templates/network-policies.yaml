{{- if .Values.networkPolicy.enabled }}
{{- $from := .Values.networkPolicy.from }}
{{- $egress := .Values.networkPolicy.egress }}
{{- $upstreams := concat $egress.upstreams $egress.privateUpstreams }}
{{- $outward := dict "discovery" $upstreams "executor" $upstreams "runner" $upstreams "registry" $egress.signIn }}
{{- $callers := dict "mcp-edge" (list $from.edge) "registry" (list $from.admin) }}
{{- if .Values.edge.ingress.enabled }}{{ $_ := set $callers "registry" (list $from.admin $from.edge | uniq) }}{{ end }}
{{- range $name, $_ := include "toolgate.services" . | fromYaml }}
{{- $component := list $ $name }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "toolgate.metadata" $component | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "toolgate.selector" $component | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - { from: {{ toJson $from.metrics }}, ports: [{ port: 9464 }] }
    {{- range get $callers $name | default list }}
    - { from: {{ toJson . }}, ports: [{ port: {{ (include "toolgate.service" $component | fromYaml).port }} }] }
    {{- end }}
  egress:
    {{- range $server, $address := include "toolgate.servers" $ | fromYaml }}
    {{- if or (ne $server "postgres") (include "toolgate.hasDatabase" $name) }}
    - { to: {{ toJson $address.peers }}, ports: [{ port: {{ $address.port }} }] }
    {{- end }}
    {{- end }}
    {{- range concat $egress.dns $egress.collector (get $outward $name | default list) }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
