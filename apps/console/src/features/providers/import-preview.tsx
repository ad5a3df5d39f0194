import { Alert, Checkbox, List, Paper, Tabs, Text } from '@mantine/core';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Risk } from '../../api/api-types.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { CodeName } from '../../components/facts.js';
import { TermSelect } from '../../components/terms.js';
import { formatCount } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { RISKS } from '../policy/policy-terms.js';
import { ChangeList } from './change-list.js';
import { WHILE_HELD } from './held-changes.js';
import type { Imported } from './import-values.js';

interface PreviewProps {
  imported: Imported;
  /** The classes that were chosen in place of the import's. */
  risks: Record<string, Risk>;
  onClass(operation: string, risk: Risk): void;
}

export function ImportPreview(props: PreviewProps): ReactNode {
  const { provider, operations, skipped, notes, exists, changes, held } = props.imported;
  const { id, scheme, hosts, oauth, apiKey } = provider;
  const signIn = [
    oauth && `OAuth, with tokens from ${oauth.tokenUrl}`,
    apiKey && `a key in ${apiKey.header}`,
  ];
  const consequence = held
    ? `It has accounts, so the changes are held. ${WHILE_HELD}`
    : 'It has no accounts, so the changes apply at once.';
  return (
    <>
      <Text size="sm">
        Requests go to <CodeName>{hosts.map((host) => `${scheme}://${host}`).join(', ')}</CodeName>. Sign-in:{' '}
        {signIn.filter(Boolean).join('; ') || 'none'}.
      </Text>
      {scheme === 'http' && (
        <Alert color="yellow" title="Plain HTTP">
          Requests and credentials will travel unencrypted. If the API has HTTPS, choose that as its protocol.
        </Alert>
      )}
      {exists && (
        <Alert title={`This is a new import of the provider ${id}`}>
          {changes.length > 0 ? consequence : 'The document does not differ from it.'}
        </Alert>
      )}
      {notes.length > 0 && (
        <List size="sm" aria-label="Notes">
          {notes.map((note) => (
            <List.Item key={note}>
              <RevealedText>{note}</RevealedText>
            </List.Item>
          ))}
        </List>
      )}
      <Tabs defaultValue={changes.length > 0 ? 'changes' : 'operations'} keepMounted={false}>
        <Tabs.List mb="sm">
          {changes.length > 0 && <Tabs.Tab value="changes">Changes ({formatCount(changes.length)})</Tabs.Tab>}
          <Tabs.Tab value="operations">Operations ({formatCount(operations.length)})</Tabs.Tab>
          {skipped.length > 0 && (
            <Tabs.Tab value="skipped">Left out ({formatCount(skipped.length)})</Tabs.Tab>
          )}
        </Tabs.List>
        <Tabs.Panel value="changes">
          <ChangeList changes={changes} />
        </Tabs.Panel>
        <Tabs.Panel value="operations">
          <Operations {...props} />
        </Tabs.Panel>
        <Tabs.Panel value="skipped">
          <Skipped skipped={skipped} />
        </Tabs.Panel>
      </Tabs>
    </>
  );
}

function Operations({ imported: { operations }, risks, onClass }: PreviewProps): ReactNode {
  const [onlyUnusual, setOnlyUnusual] = useState(false);
  const control = (
    <Checkbox
      label="Not classed by their method"
      checked={onlyUnusual}
      onChange={() => setOnlyUnusual(!onlyUnusual)}
    />
  );
  return (
    <Paper onKeyDown={keepFromSubmitting}>
      <DataTable
        noun="operations"
        rows={operations}
        keyOf={({ id }) => id}
        searchIn={({ id, endpoint, summary = '', tags }) => `${id} ${endpoint} ${summary} ${tags.join(' ')}`}
        filter={
          operations.some(({ why }) => why)
            ? { control, passes: ({ why }) => !onlyUnusual || Boolean(why) }
            : undefined
        }
        empty={null}
        columns={[
          {
            title: 'Operation',
            cell: ({ id, endpoint, why, risk }) => (
              <Subject detail={<RevealedText>{endpoint}</RevealedText>}>
                <CodeName>{id}</CodeName>
                {why && (
                  <Text size="xs">
                    <RevealedText>{`Classed as ${risk}, since ${why}`}</RevealedText>
                  </Text>
                )}
              </Subject>
            ),
          },
          {
            title: 'Risk class',
            kind: 'fit',
            cell: ({ id, risk }) => (
              <TermSelect
                aria-label={`Risk class of ${id}`}
                size="xs"
                miw="8rem"
                terms={RISKS}
                value={Object.hasOwn(risks, id) ? risks[id] : risk}
                onChange={(event) => onClass(id, event.currentTarget.value as Risk)}
              />
            ),
          },
        ]}
      />
    </Paper>
  );
}

function Skipped({ skipped }: Pick<Imported, 'skipped'>): ReactNode {
  return (
    <Paper onKeyDown={keepFromSubmitting}>
      <DataTable
        noun="endpoints"
        rows={skipped.map((each, at) => ({ ...each, at }))}
        keyOf={({ at }) => String(at)}
        searchIn={({ endpoint, reason }) => `${endpoint} ${reason}`}
        empty={null}
        columns={[
          { title: 'Endpoint', cell: ({ endpoint }) => <CodeName>{endpoint}</CodeName> },
          { title: 'Why it gets no tool', cell: ({ reason }) => <RevealedText>{reason}</RevealedText> },
        ]}
      />
    </Paper>
  );
}

/** Enter in a table's search field would save the import. */
function keepFromSubmitting(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault();
}
