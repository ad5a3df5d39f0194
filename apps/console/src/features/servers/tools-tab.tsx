import { Alert, Badge, Drawer, List } from '@mantine/core';
import { TriangleAlert, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Catalogue, Server, Tool } from '../../api/api-types.js';
import { grantKindOf } from '../../api/grant-kind.js';
import { useCatalogue, useChanges } from '../../api/definitions-hooks.js';
import { request } from '../../api/workspace-client.js';
import { RowOpener } from '../../components/data-table.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Card, Section } from '../../components/page.js';
import { countOf, shorten, textOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { LabelAllButton } from '../policy/label-editor.js';
import { type Target, TargetsTable } from '../policy/targets-table.js';
import { ShapesSection } from '../shapes/shapes-section.js';
import { ToolDetails } from './tool-details.js';

const MAX_NOTES_SHOWN = 10;

export function ToolsTab({ server }: { server: Server }): ReactNode {
  const catalogue = useCatalogue(server.id);
  const isPerPerson =
    !server.personal &&
    (grantKindOf(server) === 'per_person' ||
      ['forward_user_token', 'token_exchange'].includes(server.auth.type));
  if (catalogue.data) return <Tools server={server} catalogue={catalogue.data} />;
  return (
    <Card>
      {catalogue.error && server.health.toolCount === null ? (
        <Empty icon={Wrench} title="No tools listed yet">
          {isPerPerson
            ? 'They appear once anybody has used this server with an account of their own. Until then, the Rules tab can govern them by class, or all at once.'
            : 'They appear once Toolgate has connected to the server.'}
        </Empty>
      ) : (
        <Loaded from={catalogue}>{() => null}</Loaded>
      )}
    </Card>
  );
}

function Tools({
  server,
  catalogue: { tools, othersTools, changes, withheld, adjusted },
}: {
  server: Server;
  catalogue: Catalogue;
}): ReactNode {
  const [opened, setOpened] = useState({ name: '', isOpen: false });
  const openedTool = tools.find(({ name }) => name === opened.name);
  const offered = server.allowedTools && new Set(server.allowedTools);
  const others = new Set(othersTools);
  // The catalogue has only the changes in the person's own.
  const { data: everybodys } = useChanges(server.id, others.size > 0 && server.health.pendingChanges > 0);
  const changed = new Set([...changes, ...(everybodys?.items ?? [])].map(({ name }) => name));
  const formerRisks = new Map(Object.entries(server.formerRisks));
  const targets = tools.map(({ name, description, risk, suggestedRisk }): Target => ({
    name,
    description: textOf(description),
    risk,
    formerRisk: risk ? undefined : (formerRisks.get(`tool:${name}`) ?? formerRisks.get(name)),
    suggestedRisk,
    heading: (
      <>
        <RowOpener onClick={() => setOpened({ name, isOpen: true })}>
          <CodeName>{name}</CodeName>
        </RowOpener>
        {offered?.has(name) === false && <Badge color="gray">Not offered</Badge>}
        {others.has(name) && others.size < tools.length && <Badge color="gray">Only for others</Badge>}
        {server.shapedTools.includes(name) && <Badge color="indigo">Shaped</Badge>}
        {changed.has(name) && <Badge color="yellow">Changed: needs review</Badge>}
      </>
    ),
  }));
  return (
    <>
      {others.size > 0 && (
        <Alert color="gray" role="note">
          Each person uses their own account here. You can govern {countOf(others.size, 'tool')} that only
          others have been shown. Descriptions and schemas are left out, since they can be about the person.
        </Alert>
      )}
      <Notes notes={withheld} fate="withheld from clients" />
      <Notes notes={adjusted} fate="adjusted so that clients take the list" />
      <Section
        title={countOf(tools.length, 'tool')}
        description="A switch sets the rule for anyone. A tool counts as destructive until it is classed."
        actions={
          <>
            <LabelAllButton connection={server} kind="tool" />
            <AdoptSuggestions serverId={server.id} unclassed={tools.filter(({ risk }) => !risk)} />
          </>
        }
        isFlush
      >
        <TargetsTable
          connection={server}
          kind="tool"
          targets={targets}
          empty={<Empty icon={Wrench} title="This server offers no tools" />}
        />
      </Section>
      {server.shapedTools.length > 0 && <ShapesSection connection={{ ...server, kind: 'server' }} />}
      <Drawer
        opened={opened.isOpen && Boolean(openedTool)}
        onClose={() => setOpened({ ...opened, isOpen: false })}
        title={<CodeName>{opened.name}</CodeName>}
      >
        {openedTool && (
          <ToolDetails
            key={opened.name}
            server={server}
            tool={openedTool}
            isOthers={others.has(opened.name)}
            isWithheld={
              withheld.some(({ kind, name }) => kind === 'tools' && name === opened.name) &&
              tools.some((each) => each !== openedTool && each.exposedName === openedTool.exposedName)
            }
          />
        )}
      </Drawer>
    </>
  );
}

function AdoptSuggestions({ serverId, unclassed }: { serverId: string; unclassed: Tool[] }): ReactNode {
  if (unclassed.length === 0) return null;
  const body = Object.fromEntries(
    unclassed.map(({ name, suggestedRisk }) => [`tool:${name}`, suggestedRisk]),
  );
  const reading = unclassed.filter(({ suggestedRisk }) => suggestedRisk === 'read');
  return (
    <ConfirmButton
      label="Use suggested classes"
      title={`Class ${countOf(unclassed.length, 'tool')} as the server suggests`}
      look="plain"
      color="indigo"
      isOfServer
      action={(workspace) => request(workspace, 'PATCH /servers/{label}/risks', { label: serverId, body })}
    >
      The suggestions are the server’s own word, which Toolgate cannot check.{' '}
      {countOf(reading.length, 'tool')} would count as reading, and so be open to unattended keys and to rules
      for that class.
    </ConfirmButton>
  );
}

function Notes({ notes, fate }: { notes: Catalogue['withheld']; fate: string }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Alert
      color="yellow"
      icon={<TriangleAlert size={18} />}
      title={`${countOf(notes.length, 'definition')} ${fate}`}
    >
      <List size="sm">
        {notes.slice(0, MAX_NOTES_SHOWN).map(({ kind, name, reason }, index) => (
          <List.Item key={index}>
            <RevealedText>{shorten(`${name ?? kind}: ${reason}`, 300)}</RevealedText>
          </List.Item>
        ))}
      </List>
    </Alert>
  );
}
