{{- /* What values.schema.json cannot say in plain words. All faults are told at once. */ -}}
{{- $values := .Values -}}
{{- $faults := list -}}
{{- $required := dict "image.repository" $values.image.repository -}}

{{- if not $values.trial.enabled -}}
  {{- $required = merge $required (dict
    "existingSecret" $values.existingSecret "edge.url" $values.edge.url "admin.url" $values.admin.url
    "postgres.host" $values.postgres.host "nats.hosts" $values.nats.hosts "vault.address" $values.vault.address) -}}
  {{- if $values.networkPolicy.enabled -}}
    {{- range $server, $peers := $values.networkPolicy.servers -}}
      {{- $_ := set $required (print "networkPolicy.servers." $server) $peers -}}
    {{- end -}}
  {{- end -}}
  {{- if and (eq (toString $values.postgres.sslMode) "verify-ca") (not (or $values.postgres.ca.secret $values.postgres.ca.configMap)) -}}
    {{- $faults = append $faults "postgres.sslMode verify-ca needs postgres.ca" -}}
  {{- end -}}
  {{- range $server, $isTls := dict "postgres" $values.postgres.tls "nats" $values.nats.tls "vault" (not (hasPrefix "http:" $values.vault.address)) -}}
    {{- $ca := (get $values $server).ca -}}
    {{- if and (or $ca.secret $ca.configMap) (not $isTls) -}}
      {{- $faults = append $faults (printf "%s.ca is set, but TLS to that server is off" $server) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- if and $values.networkPolicy.enabled $values.telemetry.otlpEndpoint -}}
  {{- $_ := set $required "networkPolicy.egress.collector" $values.networkPolicy.egress.collector -}}
{{- end -}}
{{- range $name, $value := $required -}}
  {{- if not $value }}{{ $faults = append $faults (print $name " is required") }}{{ end -}}
{{- end -}}

{{- if include "toolgate.isHosting" . -}}
  {{- if not (and $values.runner.storage $values.services.runner) -}}
    {{- fail "The runner's default values are missing: use --reset-then-reuse-values in place of --reuse-values" -}}
  {{- end -}}
  {{- $runner := include "toolgate.service" (list . "runner") | fromYaml -}}
  {{- if and (or $runner.autoscaling.enabled (gt (int $runner.replicas) 1)) (ne $values.runner.storage.accessMode "ReadWriteMany") -}}
    {{- $faults = append $faults "more than one runner needs runner.storage.accessMode ReadWriteMany" -}}
  {{- end -}}
  {{- if and $values.image.digest (not (or $values.image.tag $values.runner.image.tag $values.runner.image.digest)) -}}
    {{- $faults = append $faults "runner.image.digest or runner.image.tag is required, since image.digest is another image's" -}}
  {{- end -}}
  {{- range $values.runner.mounts -}}
    {{- if regexMatch "^/(app|dev|etc|proc|run|sys|tmp|usr|var/run|var/lib/toolgate)(/|$)|^/var(/lib)?$" .path -}}
      {{- $faults = append $faults (printf "runner.mounts: %s is the runner's own; use a folder such as /srv/share" .path) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- range $name, $face := pick $values "edge" "admin" -}}
  {{- if and $face.ingress.enabled (not (regexMatch "^https?://[^/]+/?$" $face.url)) -}}
    {{- $faults = append $faults (printf "%s.ingress needs %s.url, without a path" $name $name) -}}
  {{- end -}}
{{- end -}}
{{- if and $values.edge.ingress.enabled $values.admin.ingress.enabled -}}
  {{- if eq (urlParse $values.edge.url).hostname (urlParse $values.admin.url).hostname -}}
    {{- $faults = append $faults "edge.url and admin.url need different hosts" -}}
  {{- end -}}
{{- end -}}

{{- with $faults }}{{ fail (print "Mend these values:\n- " (join "\n- " .)) }}{{ end -}}
