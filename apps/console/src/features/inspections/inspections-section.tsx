import { Badge } from '@mantine/core';
import { ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Connection } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { PlaceButton } from '../../components/links.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { TermBadge } from '../../components/terms.js';
import { RevealedText } from '../../text/revealed-text.js';
import { BUILT_IN, type ConnectionChoice, EVERYWHERE } from '../policy/choices-hooks.js';
import { placeOf } from '../policy/policy-terms.js';
import { InspectionForm } from './inspection-form.js';
import { ACTIONS, detectorLabel, type Inspection, isService, SIDES } from './inspection-terms.js';

export function ConnectionInspections({ connection: { id, label } }: { connection: Connection }): ReactNode {
  return <InspectionsSection only={id} connections={[{ value: id, label }]} />;
}

/** With `only`, it has the inspections of the connection with that id. */
export function InspectionsSection({
  only,
  connections,
}: {
  only?: string;
  connections: ConnectionChoice[];
}): ReactNode {
  const { isAdmin } = useWorkspace();
  const inspections = useAll('GET /inspections', only ? { query: { connection: only } } : {});
  const choices = [
    ...(isAdmin && !only ? [EVERYWHERE] : []),
    ...connections.filter(({ value }) => value !== BUILT_IN),
  ];
  const actions = (
    <>
      <PlaceButton
        to="audit"
        search={{ findings: 'true', ...(only && { connection: connections[0]!.label }) }}
        variant="default"
      >
        See findings
      </PlaceButton>
      <DialogButton label="Add inspection" title="Add an inspection" look="add">
        {(close) => <InspectionForm connections={choices} onClose={close} />}
      </DialogButton>
    </>
  );
  return (
    <Section
      title="Inspections"
      description={`What to look for in arguments and results, and what to do on finding it.${only ? ' Those of the whole workspace, if it has any, hold here too.' : ''}`}
      actions={actions}
      isFlush
    >
      <Loaded from={inspections}>
        {(all) => (
          <DataTable
            noun="inspections"
            rows={all}
            keyOf={({ id }) => id}
            searchIn={(each) => `${each.name ?? ''} ${describeInspection(each)} ${each.id}`}
            empty={
              <Empty icon={ScanSearch} title="No inspections">
                An inspection can keep secrets out of results, or hold a call that has a card number in it.
              </Empty>
            }
            columns={[
              { title: 'Looks for', cell: (each) => <InspectionSubject inspection={each} /> },
              { title: 'In', kind: 'fit', cell: ({ on }) => SIDES[on].label },
              { title: 'On', cell: (each) => <CodeName>{placeOf(each)}</CodeName> },
              { title: 'Action', kind: 'fit', cell: ({ action }) => <TermBadge term={ACTIONS[action]} /> },
              {
                title: 'Actions',
                kind: 'actions',
                cell: (each) =>
                  (isAdmin || (each.connection !== '*' && !each.service)) && (
                    <InspectionActions inspection={each} />
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function detectorsOf({ detect }: Inspection): string {
  const names = detect.map((each) => {
    if (typeof each === 'string') return detectorLabel(each);
    return isService(each) ? `${each.name} (${each.url})` : `${each.name} (${each.pattern})`;
  });
  return names.join(', ');
}

function describeInspection(inspection: Inspection): string {
  const { action, on } = inspection;
  return `${ACTIONS[action].label}: ${detectorsOf(inspection)} in the ${on} of ${placeOf(inspection)}`;
}

function InspectionSubject({ inspection }: { inspection: Inspection }): ReactNode {
  const { name, action, binary, service, matchesNothing } = inspection;
  const notes = [
    service?.ended && 'Its outside service ended with its maker. An admin can give the URL again.',
    name && `${detectorsOf(inspection)}.`,
    action !== 'flag' && binary === 'pass' && 'Images and the like pass unseen.',
  ].filter(Boolean);
  return (
    <Subject detail={notes.length > 0 && <RevealedText>{notes.join(' ')}</RevealedText>}>
      <RevealedText>{name ?? detectorsOf(inspection)}</RevealedText>{' '}
      {service?.ended && <Badge color="red">Calls fail</Badge>}{' '}
      {matchesNothing && (
        <Badge color="yellow" title="Its server or account does not list this name at present">
          Matches nothing
        </Badge>
      )}
    </Subject>
  );
}

function InspectionActions({ inspection }: { inspection: Inspection }): ReactNode {
  const { id, name, on, service } = inspection;
  const about = `the inspection ${name ?? `of the ${on} of ${placeOf(inspection)}`}`;
  return (
    <>
      <DialogButton label="Edit" title={`Edit ${about}`} look="row">
        {(close) => <InspectionForm connections={[]} inspection={inspection} onClose={close} />}
      </DialogButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${about}`}
        action={(workspace) => request(workspace, 'DELETE /inspections/{id}', { id })}
      >
        <p>
          <RevealedText>{describeInspection(inspection)}</RevealedText>
        </p>
        What only it would have found then passes.
        {service && !service.ended && ' The URL and the signing secret of its outside service are deleted.'}
      </ConfirmButton>
    </>
  );
}
