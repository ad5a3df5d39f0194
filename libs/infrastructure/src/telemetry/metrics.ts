import { type Attributes, metrics } from '@opentelemetry/api';

/** Every metric. A label takes its values from a fixed list, never from a name that somebody chose. */
export const metricDescriptions = {
  toolgate_calls: 'Calls that have ended, by kind, decision, outcome and code',
  toolgate_call_duration_seconds: 'How long calls that ran took, with any wait for a person, by kind',
  toolgate_refusals: 'Requests that were refused before they became a call, by code',
  toolgate_connections_closed: 'Connections that were too slow, or too many of one sender, by reason',
  toolgate_vault_requests: 'Requests to Vault, by result',
  toolgate_ready: '1 while the replica is connected to NATS and is not stopping',
  toolgate_resident_memory_bytes: 'Of the process',
  toolgate_event_loop_utilization:
    'The share of the time since the last scrape in which the process was busy',
  toolgate_state_age_seconds: 'Since the registry last confirmed the policy',
  toolgate_running_calls: 'Calls that are with an upstream now',
  toolgate_open_circuits: 'Connections whose calls are refused because they stopped answering',
  toolgate_audit_unpublished_records: 'Records that wait in memory for NATS',
  toolgate_audit_stream_fill_ratio: 'How full the audit stream is. At 1, calls are refused',
  toolgate_audit_broken_chains: 'Chains whose last check found a fault',
  toolgate_audit_sink_lag_records: 'Records that the sink which is furthest behind has yet to get',
  toolgate_audit_sink_lag_seconds: 'How long the oldest record that a sink has yet to get has waited',
  toolgate_audit_sink_lost_records: 'Records that sinks will never get',
  toolgate_audit_failing_sinks: 'Sinks whose latest batch failed',
  toolgate_hosted_processes: "Hosted servers' programs that run or are starting",
  toolgate_hosted_process_ends: "Hosted servers' programs that have ended or did not start, by reason",
} as const;

type Name = keyof typeof metricDescriptions;

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

// An instrument is made at its first use: one from before the SDK has started would never report.

export function counter(name: Name): (labels: Attributes) => void {
  let instrument;
  return (labels) =>
    (instrument ??= metrics
      .getMeter('toolgate')
      .createCounter(name, { description: metricDescriptions[name] })).add(1, labels);
}

export function histogram(name: Name): (seconds: number, labels: Attributes) => void {
  const options = { description: metricDescriptions[name], advice: { explicitBucketBoundaries: SECONDS } };
  let instrument;
  return (seconds, labels) =>
    (instrument ??= metrics.getMeter('toolgate').createHistogram(name, options)).record(seconds, labels);
}

/** `read` is asked at each scrape. */
export function gauge(name: Name, read: () => number | Promise<number>): void {
  metrics
    .getMeter('toolgate')
    .createObservableGauge(name, { description: metricDescriptions[name] })
    .addCallback(async (result) => result.observe(await read()));
}
