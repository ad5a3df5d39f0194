groups:
  - name: toolgate
    rules:
      - alert: ToolgateReplicaNotReady
        expr: toolgate_ready == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: A replica has lost NATS. }
      - alert: ToolgateNoExecutor
        expr: absent(toolgate_running_calls)
        for: 2m
        labels: { severity: critical }
        annotations: { summary: 'No executor reports, so no call is served.' }
      - alert: ToolgatePolicyStale
        expr: toolgate_state_age_seconds > 20
        labels: { severity: critical }
        annotations: { summary: 'The registry or PostgreSQL is silent. At 60 s, calls are refused.' }
      - alert: ToolgateVaultFailing
        expr: sum(rate(toolgate_vault_requests_total{result="failed"}[5m])) / sum(rate(toolgate_vault_requests_total[5m])) > 0.1
        for: 2m
        labels: { severity: critical }
        annotations:
          { summary: 'Vault is sealed, unreachable or refusing, so calls that need a credential fail.' }
      - alert: ToolgateAuditStreamFilling
        expr: max(toolgate_audit_stream_fill_ratio) > 0.5 or absent(toolgate_audit_stream_fill_ratio)
        for: 5m
        labels: { severity: critical }
        annotations: { summary: 'Records are not being stored. When the stream is full, calls are refused.' }
      - alert: ToolgateAuditUnpublished
        expr: toolgate_audit_unpublished_records > 1000
        for: 1m
        labels: { severity: critical }
        annotations: { summary: 'Audit records wait in memory, and are lost if the replica is killed.' }
      - alert: ToolgateAuditChainBroken
        expr: max(toolgate_audit_broken_chains) > 0
        labels: { severity: critical }
        annotations: { summary: 'An audit record has been changed or removed. Run "toolgate audit verify".' }
      - alert: ToolgateAuditSinkBehind
        expr: max(toolgate_audit_sink_lag_seconds) > 300
        for: 10m
        labels: { severity: warning }
        annotations: { summary: 'An audit sink is not getting its records. Run "toolgate sinks".' }
      - alert: ToolgateAuditSinkLostRecords
        expr: max(delta(toolgate_audit_sink_lost_records[1h])) > 0
        labels: { severity: warning }
        annotations:
          { summary: 'A receiver has rejected records, or retention dropped them before they were sent.' }
      - alert: ToolgateCallsFailing
        expr: sum(rate(toolgate_calls_total{outcome=~"failed|unknown"}[5m])) / sum(rate(toolgate_calls_total[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations: { summary: More than one call in twenty gets no answer from its upstream. }
      - alert: ToolgateReplicaSaturated
        expr: toolgate_event_loop_utilization > 0.9
        for: 10m
        labels: { severity: warning }
        annotations: { summary: A replica has no time to spare. Add replicas. }
