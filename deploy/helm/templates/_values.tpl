{{/* Values as the templates use them, as YAML. */}}

{{/* Empty unless the runner is on. With `helm upgrade --reuse-values`, an older release has no `runner` at all. */}}
{{- define "toolgate.isHosting" -}}
{{- if (.Values.runner).enabled }}true{{ end -}}
{{- end }}

{{/* The services of this release, by name. */}}
{{- define "toolgate.services" -}}
{{- omit .Values.services (include "toolgate.isHosting" . | empty | ternary "runner" "") | toYaml -}}
{{- end }}

{{/* Takes a service's name. Empty for one that does without PostgreSQL. */}}
{{- define "toolgate.hasDatabase" -}}
{{- if not (has . (list "mcp-edge" "runner")) }}true{{ end -}}
{{- end }}

{{/* Takes the root and a service's name. */}}
{{- define "toolgate.service" -}}
{{- $values := (first .).Values -}}
{{- $ports := dict "registry" 8080 "mcp-edge" 8081 -}}
{{- $own := deepCopy (get $values.services (last .)) -}}
{{- mustMergeOverwrite (deepCopy $values.defaults) $own (dict "port" (get $ports (last .))) | toYaml -}}
{{- end }}

{{/* Without a URL, the trial is reached through `kubectl port-forward`. */}}
{{- define "toolgate.urls" -}}
{{- $edge := .Values.edge.url | default "http://127.0.0.1:8081" | trimSuffix "/" -}}
{{- $admin := .Values.admin.url | default "http://127.0.0.1:8080" | trimSuffix "/" -}}
edge: {{ $edge | quote }}
admin: {{ $admin | quote }}
oauth: {{ .Values.edge.oauthUrl | default (print (ternary $edge $admin .Values.edge.ingress.enabled) "/oauth") | quote }}
{{- end }}

{{/* PostgreSQL, NATS and Vault, each with its `port` and its `peers`: the operator's, or the trial's. */}}
{{- define "toolgate.servers" -}}
{{- $servers := pick .Values "postgres" "nats" "vault" | deepCopy -}}
{{- if .Values.trial.enabled -}}
  {{- $name := include "toolgate.name" . -}}
  {{- $servers = dict
    "postgres" (dict "host" (print $name "-postgres") "port" 5432 "database" "toolgate" "tls" false)
    "nats" (dict "hosts" (list (print $name "-nats")) "port" 4222 "user" "toolgate" "replicas" 1 "tls" false)
    "vault" (dict "address" (printf "http://%s-vault:8200" $name) "authMount" "kubernetes") -}}
{{- end -}}
{{- $vault := urlParse $servers.vault.address -}}
{{- $vaultPort := regexFind ":[0-9]+$" $vault.host | trimPrefix ":" | default (eq $vault.scheme "https" | ternary 443 80) -}}
{{- $_ := set $servers.vault "port" (int $vaultPort) -}}
{{- range $name, $server := $servers -}}
  {{- $inTrial := dict "podSelector" (dict "matchLabels" (include "toolgate.selector" (list $ $name) | fromYaml)) -}}
  {{- $_ := set $server "peers" ($.Values.trial.enabled | ternary (list $inTrial) (get $.Values.networkPolicy.servers $name)) -}}
{{- end -}}
{{- toYaml $servers -}}
{{- end }}

{{/* Takes the root and a service's name. The CA files that it needs, as sources of a projected volume, by file name. */}}
{{- define "toolgate.authorities" -}}
{{- $ := first . -}}
{{- $servers := include "toolgate.servers" $ | fromYaml -}}
{{- $all := dict "nats" $servers.nats.ca "vault" $servers.vault.ca "extra" $.Values.extraCa -}}
{{- if include "toolgate.hasDatabase" (last .) }}{{ $_ := set $all "postgres" $servers.postgres.ca }}{{ end -}}
{{- range $name, $ca := $all }}
{{- if and $ca (or $ca.secret $ca.configMap) }}
{{ $name }}:
  {{ if $ca.secret }}secret{{ else }}configMap{{ end }}:
    name: {{ $ca.secret | default $ca.configMap | quote }}
    items: [{ key: {{ $ca.key | quote }}, path: {{ $name }}-ca.crt }]
{{- end }}
{{- end }}
{{- end }}
