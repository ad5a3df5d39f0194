import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AuditItem } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { CodeName, Fact, Facts } from '../../components/facts.js';
import { JsonView } from '../../components/json/json-view.js';
import { PlaceLink } from '../../components/links.js';
import { formatTime } from '../../components/relative-time.js';
import { TermBadge } from '../../components/terms.js';
import { TimelineLink } from '../../components/timeline-link.js';
import { formatCount, formatDuration } from '../../text/formats.js';
import { FindingList } from '../inspections/finding-list.js';
import { Observations } from '../policy/observations.js';
import { DECIDERS, EFFECTS } from '../policy/policy-terms.js';
import { describeRule } from '../policy/rule-columns.js';
import { OUTCOMES } from './audit-terms.js';
import { PayloadSection } from './payload-section.js';

export function RecordDetails({ item, onLeave }: { item: AuditItem; onLeave(): void }): ReactNode {
  const { id, decision, decidedBy, outcome, durationMs, approvalId, ruleId } = item;
  const rule = useAll('GET /rules', {}, { enabled: Boolean(ruleId) }).data?.find(
    (each) => each.id === ruleId,
  );
  const ids = {
    Key: item.keyId,
    'Rule ID': ruleId,
    'Quota ID': item.quotaId,
    Trace: item.traceId,
    'Argument digest': item.argumentDigest,
    'Result digest': item.resultDigest,
    'Record ID': id,
    [`Hash of record ${formatCount(item.sequence)}`]: item.hash,
  };
  return (
    <Stack gap="lg">
      <Facts>
        <Fact label="Time">{formatTime(item.time).replace(/\s/g, ' ')}</Fact>
        <Fact label="By">{item.actor}</Fact>
        <Fact label="Subject">{item.subject}</Fact>
        <Fact label="Agent">
          {item.agent && <TimelineLink of="agent" name={item.agent} onClick={onLeave} />}
        </Fact>
        <Fact label="Person">
          {item.person && <TimelineLink of="person" name={item.person} onClick={onLeave} />}
        </Fact>
        <Fact label="Connection">{item.connection}</Fact>
        <Fact label="Method">{item.method}</Fact>
        <Fact label="Host">{item.host}</Fact>
        <Fact label="Scope">{item.scope}</Fact>
        <Fact label="Operation">{item.operation}</Fact>
        <Fact label="Decision">{decision && <TermBadge term={EFFECTS[decision]} />}</Fact>
        <Fact label="Decided by">{decidedBy && DECIDERS[decidedBy]}</Fact>
        <Fact label="Rule">{item.ruleName}</Fact>
        <Fact label="Approver">{item.approver}</Fact>
        <Fact label="Approval">
          {approvalId && <PlaceLink to={`approvals/${approvalId}`}>Open the request</PlaceLink>}
        </Fact>
        <Fact label="Outcome">{outcome && <TermBadge term={OUTCOMES[outcome]} />}</Fact>
        <Fact label="HTTP status">{item.status}</Fact>
        <Fact label="Code">{item.code}</Fact>
        <Fact label="Refused by">
          {item.quotaId && (item.quotaName ? `The quota “${item.quotaName}”` : 'A quota')}
        </Fact>
        <Fact label="Requests">{item.count}</Fact>
        <Fact label="Took">{durationMs !== undefined && formatDuration(durationMs)}</Fact>
        <Fact label="Findings" isWide>
          {item.findings?.length ? <FindingList findings={item.findings} /> : null}
        </Fact>
        <Fact label="The rule as it is now" isWide>
          {rule && describeRule(rule)}
        </Fact>
        <Fact label="What only observed would have decided" isWide>
          {item.observed && <Observations observed={item.observed} />}
        </Fact>
      </Facts>
      {item.kind === 'call' && <PayloadSection item={item} />}
      {item.details && (
        <JsonView title="Details" json={JSON.stringify(item.details)} fileName={`change-${id}.json`} />
      )}
      <Facts>
        {Object.entries(ids).map(([label, value]) => (
          <Fact key={label} label={label} isWide>
            {value && <CodeName>{value}</CodeName>}
          </Fact>
        ))}
      </Facts>
    </Stack>
  );
}
