{{/* What the runner's Deployment has beyond another service's. Each takes the root. */}}

{{- define "toolgate.runnerPod" -}}
# So that the pod's first process collects those that a sandbox has orphaned.
shareProcessNamespace: true
{{- if .Values.runner.userNamespace }}
hostUsers: false
{{- end }}
{{- with .Values.runner.runtimeClassName }}
runtimeClassName: {{ quote . }}
{{- end }}
{{- end }}

{{- define "toolgate.runnerSecurity" -}}
{{- $security := (include "toolgate.confined" . | fromYaml).securityContext -}}
{{- $_ := merge $security (pick .Values.runner "seccompProfile" "appArmorProfile") -}}
{{- if .Values.runner.userNamespace }}{{ $_ := set $security "procMount" "Unmasked" }}{{ end -}}
securityContext: {{ toJson $security }}
{{- end }}

{{- define "toolgate.runnerMounts" -}}
- { name: data, mountPath: /var/lib/toolgate }
- { name: tmp, mountPath: /tmp }
{{- range $index, $mount := .Values.runner.mounts }}
- { name: mount-{{ $index }}, mountPath: {{ quote $mount.path }}, readOnly: {{ not $mount.writable }} }
{{- end }}
{{- end }}

{{- define "toolgate.runnerVolumes" -}}
{{- $claim := .Values.runner.storage.existingClaim | default (print (include "toolgate.name" .) "-runner") -}}
- { name: data, persistentVolumeClaim: { claimName: {{ quote $claim }} } }
- { name: tmp, emptyDir: {} }
{{- range $index, $mount := .Values.runner.mounts }}
- {{ set (deepCopy $mount.volume) "name" (print "mount-" $index) | toJson }}
{{- end }}
{{- end }}
