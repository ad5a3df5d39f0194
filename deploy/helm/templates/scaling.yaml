{{- range $name, $_ := include "toolgate.services" . | fromYaml }}
{{- $component := list $ $name }}
{{- $service := include "toolgate.service" $component | fromYaml }}
{{- if $service.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "toolgate.metadata" $component | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "toolgate.name" $ }}-{{ $name }} }
  minReplicas: {{ $service.autoscaling.minReplicas }}
  maxReplicas: {{ $service.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $service.autoscaling.cpuPercent }} }
  # A pod that leaves takes its upstream sessions and its streams with it.
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600
      policies: [{ type: Pods, value: 1, periodSeconds: 120 }]
{{- end }}
{{- if $service.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "toolgate.metadata" $component | nindent 2 }}
spec:
  maxUnavailable: {{ $service.disruptionBudget.maxUnavailable }}
  # Otherwise an outage of NATS, which makes every pod unready, would also hold up the draining of nodes.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "toolgate.selector" $component | nindent 6 }}
{{- end }}
{{- end }}
