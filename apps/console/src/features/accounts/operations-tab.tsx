import { Badge, Group, NativeSelect } from '@mantine/core';
import { Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Account } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Card, Section } from '../../components/page.js';
import { countOf, formatCount } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { useCommonPolicy } from '../policy/common-policy-hook.js';
import { EffectSwitch } from '../policy/effect-switch.js';
import { RiskSelect } from '../policy/risk-select.js';
import { ShapesSection } from '../shapes/shapes-section.js';
import { ToolShape } from '../shapes/tool-shape.js';
import { type Operation, PickForm, tagsOf } from './pick-form.js';

export function OperationsTab({ account }: { account: Account }): ReactNode {
  const operations = useAll('GET /accounts/{label}/operations', { label: account.id });
  const shapes = account.shapedTools.length > 0 && (
    <ShapesSection connection={{ ...account, kind: 'account' }} />
  );
  if (operations.data?.length)
    return (
      <>
        <Operations account={account} operations={operations.data} />
        {shapes}
      </>
    );
  return (
    <>
      <Card>
        <Loaded from={operations}>
          {() => (
            <Empty icon={Wrench} title="No operations">
              Its provider describes no parameters, so a model searches its endpoints and sends raw requests.
              An admin gets a tool for each operation by importing the provider’s OpenAPI document.
            </Empty>
          )}
        </Loaded>
      </Card>
      {shapes}
    </>
  );
}

function Operations({ account, operations }: { account: Account; operations: Operation[] }): ReactNode {
  const [only, setOnly] = useState('');
  const policy = useCommonPolicy(account, 'operation');
  const listed = operations.filter((each) => each.listed).length;
  const filter = {
    control: (
      <NativeSelect
        aria-label="Show only"
        maw="16rem"
        data={[
          { value: '', label: 'All operations' },
          { value: 'listed', label: 'Listed as tools' },
          ...tagsOf(operations).map(({ value, label }) => ({
            value: `tag:${value}`,
            label: `Tag: ${label}`,
          })),
        ]}
        value={only}
        onChange={(event) => setOnly(event.currentTarget.value)}
      />
    ),
    passes: (each: Operation) =>
      !only || (only === 'listed' ? each.listed : each.tags.includes(only.slice('tag:'.length))),
  };
  return (
    <Section
      title="Operations"
      description={
        listed === operations.length
          ? 'Each is listed as a tool of its own.'
          : `Listed as tools: ${formatCount(listed)} of ${countOf(operations.length, 'operation')}. A model finds the others by search, and can call them all the same.`
      }
      actions={
        <DialogButton label="Choose tools" title="Choose the operations to list as tools" look="plain">
          {(close) => <PickForm account={account} operations={operations} onClose={close} />}
        </DialogButton>
      }
      isFlush
    >
      <Loaded from={policy}>
        {(commonOf) => (
          <DataTable
            noun="operations"
            rows={operations}
            keyOf={({ id }) => id}
            searchIn={({ id, endpoint, summary = '', tags }) =>
              `${id} ${endpoint} ${summary} ${tags.join(' ')}`
            }
            filter={filter}
            empty={null}
            columns={[
              { title: 'Operation', cell: (operation) => <OperationName operation={operation} /> },
              { title: 'Scope', cell: ({ scope }) => <CodeName>{scope}</CodeName> },
              {
                title: 'Risk class',
                kind: 'fit',
                cell: ({ id: name, risk, providerRisk }) => (
                  <RiskSelect
                    connectionId={account.id}
                    kind="operation"
                    {...{ name, risk }}
                    suggestedRisk={providerRisk}
                  />
                ),
              },
              {
                title: 'Policy',
                kind: 'fit',
                cell: ({ id: name, risk, scope }) => (
                  <EffectSwitch
                    connectionId={account.id}
                    kind="operation"
                    name={name}
                    common={commonOf({ name, risk, scope })}
                  />
                ),
              },
              {
                title: 'For models',
                kind: 'fit',
                cell: ({ id }) => (
                  <DialogButton label="Shape" title={`Shape ${id}`} look="row">
                    {(close) => (
                      <ToolShape connection={{ ...account, kind: 'account' }} tool={id} onDone={close} />
                    )}
                  </DialogButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function OperationName({
  operation: { id, endpoint, summary, listed, held },
}: {
  operation: Operation;
}): ReactNode {
  return (
    <Subject detail={<RevealedText>{summary ? `${endpoint} · ${summary}` : endpoint}</RevealedText>}>
      <Group gap="xs">
        <CodeName>{id}</CodeName>
        {listed && <Badge color="teal">Listed</Badge>}
        {held && <Badge color="yellow">Changed</Badge>}
      </Group>
    </Subject>
  );
}
