{{/* Takes the root and a service's name. */}}
{{- define "toolgate.environment" -}}
{{- $ := first . -}}
{{- $service := last . -}}
{{- $name := include "toolgate.name" $ -}}
{{- $urls := include "toolgate.urls" $ | fromYaml -}}
{{- $servers := include "toolgate.servers" $ | fromYaml -}}
{{- $authorities := include "toolgate.authorities" . | fromYaml -}}
{{- $folder := "/var/run/toolgate" -}}

{{- $natsUrls := list -}}
{{- with $servers.nats -}}
  {{- range $host := .hosts -}}
    {{- $scheme := $servers.nats.tls | ternary "tls" "nats" -}}
    {{- $natsUrls = append $natsUrls (printf "%s://%s-%s@%s:%d" $scheme $servers.nats.user $service $host (int $servers.nats.port)) -}}
  {{- end -}}
{{- end -}}
{{- $fixed := dict
  "TOOLGATE_LISTEN_HOST" "0.0.0.0"
  "TOOLGATE_ADMIN_PORT" 8080
  "TOOLGATE_EDGE_PORT" 8081
  "TOOLGATE_OPS_PORT" 9464
  "TOOLGATE_ADMIN_URL" $urls.admin
  "TOOLGATE_EDGE_URL" $urls.edge
  "TOOLGATE_OAUTH_URL" $urls.oauth
  "TOOLGATE_NATS_URL" $natsUrls
  "TOOLGATE_NATS_REPLICAS" $servers.nats.replicas
  "TOOLGATE_NATS_CA_FILE" (and $authorities.nats (print $folder "/nats-ca.crt"))
  "VAULT_ADDR" $servers.vault.address
  "VAULT_NAMESPACE" $servers.vault.namespace
  "VAULT_CACERT" (and $authorities.vault (print $folder "/vault-ca.crt"))
  "TOOLGATE_VAULT_KUBERNETES_ROLE" (print "toolgate-" $service)
  "TOOLGATE_VAULT_KUBERNETES_MOUNT" $servers.vault.authMount
  "TOOLGATE_VAULT_KUBERNETES_TOKEN_FILE" (print $folder "/vault-token")
  "NODE_EXTRA_CA_CERTS" (and $authorities.extra (print $folder "/extra-ca.crt"))
  "OTEL_EXPORTER_OTLP_ENDPOINT" $.Values.telemetry.otlpEndpoint -}}
{{- $secrets := dict "TOOLGATE_NATS_PASSWORD" (print $service "-nats-password") -}}

{{- $hosting := dict "TOOLGATE_HOSTING" "" "TOOLGATE_HOSTED_DATA" "" "TOOLGATE_HOSTED_MOUNTS" "" "TOOLGATE_HOSTED_HIDDEN" "" -}}
{{- if include "toolgate.isHosting" $ -}}
  {{- $paths := list -}}
  {{- range $.Values.runner.mounts }}{{ $paths = append $paths .path }}{{ end -}}
  {{- $hosting = dict "TOOLGATE_HOSTING" "on" "TOOLGATE_HOSTED_DATA" "/var/lib/toolgate" "TOOLGATE_HOSTED_MOUNTS" $paths "TOOLGATE_HOSTED_HIDDEN" $folder -}}
{{- end -}}
{{- /* The operator can narrow the folders, for example to one for each workspace. */ -}}
{{- if $.Values.settings.TOOLGATE_HOSTED_MOUNTS }}{{ $_ := unset $hosting "TOOLGATE_HOSTED_MOUNTS" }}{{ end -}}
{{- range $setting, $value := $hosting }}{{ $_ := set $fixed $setting $value }}{{ end -}}

{{- if include "toolgate.hasDatabase" $service -}}
  {{- with $servers.postgres -}}
    {{- $query := print "sslmode=" (ternary (.sslMode | default "verify-full") "disable" .tls) -}}
    {{- if $authorities.postgres }}{{ $query = printf "%s&sslrootcert=%s/postgres-ca.crt" $query $folder }}{{ end -}}
    {{- if hasPrefix "sslmode=verify-ca" $query }}{{ $query = print $query "&uselibpqcompat=true" }}{{ end -}}
    {{- $_ := set $fixed "TOOLGATE_DATABASE_URL" (printf "postgres://toolgate_%s@%s:%d/%s?%s" $service .host (int .port) .database $query) -}}
  {{- end -}}
  {{- $_ := set $secrets "TOOLGATE_DATABASE_PASSWORD" (print $service "-database-password") -}}
{{- end -}}
{{- if eq $service "registry" }}{{ $_ := set $secrets "TOOLGATE_BOOTSTRAP_KEY" "admin-key" }}{{ end -}}

{{- $settings := deepCopy $.Values.settings -}}
{{- range $setting, $_ := $settings -}}
  {{- if or (hasKey $fixed $setting) (hasKey $secrets $setting) -}}
    {{- fail (printf "settings.%s: the chart sets this from its other values" $setting) -}}
  {{- end -}}
{{- end -}}
{{- if and (or $.Values.edge.ingress.enabled $.Values.admin.ingress.enabled) (not (hasKey $settings "TOOLGATE_TRUSTED_PROXIES")) -}}
  {{- $_ := set $settings "TOOLGATE_TRUSTED_PROXIES" 1 -}}
{{- end -}}
{{- /* Pods of the cluster may use the edge's Service, and no upstream may be one of Toolgate's own. */ -}}
{{- $edge := print $name "-mcp-edge" -}}
{{- $inNamespace := print $edge "." $.Release.Namespace -}}
{{- $additions := dict
  "TOOLGATE_ALLOWED_HOSTS" (list $edge $inNamespace (print $inNamespace ".svc") (print $inNamespace ".svc.cluster.local"))
  "TOOLGATE_EGRESS_DENY" (list (print $name "-registry:8080") (print $edge ":8081")) -}}
{{- range $setting, $entries := $additions -}}
  {{- $_ := set $settings $setting (append $entries (get $settings $setting | join ",") | compact) -}}
{{- end -}}

{{- range $setting, $value := mustMergeOverwrite $settings $fixed }}
{{- /* A large number would otherwise be written as 1.6777216e+07. */ -}}
{{- with kindIs "float64" $value | ternary (toJson $value) (join "," $value) }}
- { name: {{ $setting }}, value: {{ quote . }} }
{{- end }}
{{- end }}
{{- range $setting, $key := $secrets }}
- {{ include "toolgate.fromSecret" (list $ $setting $key) }}
{{- end }}
{{- end }}

{{/* Takes the root, a variable and a key of the Secret. */}}
{{- define "toolgate.fromSecret" -}}
{ name: {{ index . 1 }}, valueFrom: { secretKeyRef: { name: {{ include "toolgate.secretName" (first .) | quote }}, key: {{ last . }} } } }
{{- end }}
