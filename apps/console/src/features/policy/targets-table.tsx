import { type ReactNode, useState } from 'react';
import type { Connection, Effect, Risk } from '../../api/api-types.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { Loaded } from '../../components/loaded.js';
import { TermSelect } from '../../components/terms.js';
import { shorten } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { useCommonPolicy } from './common-policy-hook.js';
import { EffectSwitch } from './effect-switch.js';
import { TargetLabels } from './label-editor.js';
import { EFFECTS, RISKS } from './policy-terms.js';
import { RiskSelect } from './risk-select.js';

/** A server's tool, or an account's scope. */
export interface Target {
  name: string;
  description: string;
  heading: ReactNode;
  /** Null while it is unclassed, and so destructive. */
  risk: Risk | null;
  /** Its class from before the server moved, while it has no other. */
  formerRisk?: Risk;
  suggestedRisk?: Risk;
  hasFixedRisk?: boolean;
  providerLabels?: string[];
}

interface TargetsTableProps {
  connection: Connection;
  kind: 'tool' | 'scope';
  targets: Target[];
  empty: ReactNode;
}

export function TargetsTable({ connection, kind, targets, empty }: TargetsTableProps): ReactNode {
  const { id } = connection;
  const policy = useCommonPolicy(connection, kind);
  const [only, setOnly] = useState('');
  const filter = (
    <TermSelect
      aria-label="Show only"
      terms={{
        '': { label: 'Any policy or risk' },
        ...EFFECTS,
        ...RISKS,
        ...(kind === 'tool' && { none: { label: 'Unclassed' } }),
      }}
      value={only}
      onChange={(event) => setOnly(event.currentTarget.value)}
    />
  );
  return (
    <Loaded from={policy}>
      {(commonOf) => {
        const passes = (target: Target): boolean =>
          !only || (target.risk ?? 'none') === only || commonOf(target).effect === (only as Effect);
        return (
          <DataTable
            noun={`${kind}s`}
            rows={targets}
            keyOf={({ name }) => name}
            searchIn={({ name, description }) => `${name} ${description}`}
            filter={{ control: filter, passes }}
            empty={empty}
            columns={[
              {
                title: kind === 'tool' ? 'Tool' : 'Scope',
                cell: ({ heading, description }) => (
                  <Subject
                    detail={
                      <RevealedText>{shorten(description, 300).replace(/[\t\r\n]+/g, ' ')}</RevealedText>
                    }
                  >
                    {heading}
                  </Subject>
                ),
              },
              {
                title: 'Labels',
                cell: ({ name, providerLabels }) => (
                  <TargetLabels {...{ connection, kind, name, providerLabels }} />
                ),
              },
              {
                title: 'Risk class',
                kind: 'fit',
                cell: (target) => <RiskSelect connectionId={id} kind={kind} {...target} />,
              },
              {
                title: 'Policy',
                kind: 'fit',
                cell: (target) => (
                  <EffectSwitch connectionId={id} kind={kind} name={target.name} common={commonOf(target)} />
                ),
              },
            ]}
          />
        );
      }}
    </Loaded>
  );
}
