import { SpanKind } from '@opentelemetry/api';
import type { AuditRecord } from '#contracts/audit';
import type { RpcReply } from '#contracts/mcp/protocol';
import { log } from '#infrastructure/log';
import { counter, histogram } from '#infrastructure/telemetry/metrics';
import { annotateSpan, failSpan, type SpanFacts, traced, tracing } from '#infrastructure/telemetry/tracing';
import type { Unfinished } from './task.js';

const countCall = counter('toolgate_calls');
const timeCall = histogram('toolgate_call_duration_seconds');

export function reportCall(
  facts: Omit<AuditRecord, 'phase'>,
  { outcome, code, durationMs }: Pick<AuditRecord, 'outcome' | 'code' | 'durationMs'>,
  hasRun: boolean,
): void {
  const { id, workspace, connection, traceId, path, decision = 'none' } = facts;
  const kind = path === undefined ? 'mcp' : 'http';
  countCall({ kind, decision, outcome, code: code ?? '' });
  if (hasRun) timeCall(durationMs! / 1000, { kind });
  annotateSpan({
    'toolgate.workspace': workspace,
    'toolgate.connection': connection,
    'toolgate.decision': decision,
    'toolgate.outcome': outcome,
  });
  const level = outcome === 'failed' || outcome === 'unknown' ? 'info' : 'debug';
  log[level]({ traceId, id, workspace, connection, decision, outcome, code, durationMs }, 'A call has ended');
}

/** Puts a span around the request to an upstream. */
export function tracedUpstream<Reply extends RpcReply | Unfinished>(
  span: () => Pick<SpanFacts, 'name' | 'attributes'> & { url: URL | string },
  send: () => Promise<Reply>,
): Promise<Reply> {
  if (!tracing.isOn) return send();
  const { name, attributes, url } = span();
  return traced(
    () => ({
      name,
      kind: SpanKind.CLIENT,
      attributes: { ...attributes, 'server.address': new URL(url).hostname },
    }),
    async () => {
      const reply = await send();
      const { error, result } = reply as Partial<RpcReply>;
      if (error || result?.isError === true) failSpan(error ? String(error.code) : 'tool_error');
      return reply;
    },
  );
}
