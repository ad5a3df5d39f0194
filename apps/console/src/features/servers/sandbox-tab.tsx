import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Server } from '../../api/api-types.js';
import { useRead } from '../../api/reading-hooks.js';
import type { Answer } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { DataTable } from '../../components/data-table.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { CodeName, Fact, Facts } from '../../components/facts.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { formatTime, RelativeTime } from '../../components/relative-time.js';
import { RevealedText } from '../../text/revealed-text.js';
import classes from './sandbox.module.css';

type Log = Answer<'GET /servers/{label}/logs'>;

const LOG_POLL = { refetchInterval: 3000 };

export function SandboxTab({ server }: { server: Server }): ReactNode {
  const { isAdmin } = useWorkspace();
  const log = useRead('GET /servers/{label}/logs', { label: server.id }, { ...LOG_POLL, enabled: isAdmin });
  return (
    <>
      <Section
        title="Program"
        actions={
          isAdmin && (
            <Group gap="xs">
              {server.package && <UpgradeButton server={server} />}
              <EmptyHomesButton server={server} />
            </Group>
          )
        }
      >
        <ProgramFacts server={server} />
      </Section>
      {isAdmin ? (
        <Loaded from={log}>
          {({ lines, refusedHosts }) => (
            <>
              <RefusedHosts server={server} refusedHosts={refusedHosts.filter(({ allowed }) => !allowed)} />
              <LogSection lines={lines} />
            </>
          )}
        </Loaded>
      ) : (
        <Section
          title="Log"
          description="Only admins see its log and its refused hosts, since those can hold callers’ data."
        />
      )}
    </>
  );
}

function ProgramFacts({ server }: { server: Server }): ReactNode {
  const { env, allowedHosts, mounts, pinnedVersion } = server;
  return (
    <Facts>
      <Fact label="Package">{server.package}</Fact>
      <Fact label="Pinned version">{server.package && (pinnedVersion ?? 'None yet')}</Fact>
      <Fact label="Allowed hosts">{allowedHosts.join(', ') || 'None'}</Fact>
      <Fact label="Folders" isWide>
        {mounts.map(({ path, writable }) => `${path} (${writable ? 'writable' : 'read-only'})`).join(', ') ||
          'Only its own home'}
      </Fact>
      <Fact label="Variables" isWide>
        {Object.keys(env).length > 0 &&
          Object.entries(env).map(([name, each]) => (
            <div key={name}>
              <CodeName>{typeof each === 'string' ? `${name}=${each}` : name}</CodeName>
              {typeof each !== 'string' &&
                (each.expose
                  ? ' is an exposed secret. The program holds it.'
                  : ` is a secret, sent only to ${each.hosts.join(', ')}. The program gets a placeholder.`)}
              {typeof each !== 'string' && each.grant && ' Each person enters their own.'}
            </div>
          ))}
      </Fact>
    </Facts>
  );
}

function UpgradeButton({ server }: { server: Server }): ReactNode {
  return (
    <ConfirmButton
      label="Upgrade"
      title={`Upgrade ${server.name}`}
      look="plain"
      color="blue"
      isOfServer
      done={server.pinnedVersion ? 'Its package is installed anew' : 'The upgrade has begun'}
      action={(workspace) => request(workspace, 'POST /servers/{label}/upgrade', { label: server.id })}
    >
      {server.package} is installed anew, at the latest version that the command allows, and its processes are
      restarted. If the installation fails, nothing changes. To go to another version than one that the
      command names, change the command. Rules and classes stay, and changed tools{' '}
      {server.acceptChanges === 'manual' ? 'wait to be accepted' : 'are accepted at once'}.
    </ConfirmButton>
  );
}

function EmptyHomesButton({ server }: { server: Server }): ReactNode {
  return (
    <ConfirmButton
      label="Empty homes"
      title={`Empty the homes of ${server.name}`}
      look="plain"
      isOfServer
      done="Its homes are empty"
      action={(workspace) => request(workspace, 'DELETE /servers/{label}/homes', { label: server.id })}
    >
      Its processes stop, and all that it has kept for every caller is deleted for good. Its package and its
      mounted folders stay.
    </ConfirmButton>
  );
}

function RefusedHosts({ server, refusedHosts }: { server: Server } & Pick<Log, 'refusedHosts'>): ReactNode {
  const hasAny = refusedHosts.length > 0;
  return (
    <Section
      title="Refused hosts"
      description={hasAny ? 'It has tried to reach these, and they are not allowed.' : 'None.'}
      isFlush
    >
      {hasAny && (
        <DataTable
          noun="refused hosts"
          rows={refusedHosts}
          keyOf={({ host }) => host}
          empty={null}
          columns={[
            { title: 'Host', cell: ({ host }) => <CodeName>{host}</CodeName> },
            {
              title: 'Last',
              kind: 'fit',
              cell: ({ lastRefusedAt }) => <RelativeTime time={lastRefusedAt} />,
            },
            {
              title: 'Actions',
              kind: 'actions',
              cell: ({ host }) => <AllowButton server={server} host={host} />,
            },
          ]}
        />
      )}
    </Section>
  );
}

function AllowButton({ server: { id: label, env }, host }: { server: Server; host: string }): ReactNode {
  const holdsSecret = Object.values(env).some((each) => typeof each !== 'string' && each.expose);
  // The list is replaced as a whole, and an older copy would bring back a host that somebody has taken off.
  async function allow(workspace: string): Promise<unknown> {
    const { allowedHosts } = await request(workspace, 'GET /servers/{label}', { label });
    return request(workspace, 'PATCH /servers/{label}', {
      label,
      body: { allowedHosts: [...allowedHosts, host] },
    });
  }
  return (
    <ConfirmButton
      label="Allow"
      title={`Allow ${host}`}
      color="blue"
      isOfServer
      done={`${host} is allowed`}
      action={allow}
    >
      The program can then send this host all that it has: what callers give it, its files
      {holdsSecret ? ' and its exposed secrets' : ''}. It has asked for the host itself, so allow only one
      that you know. Its processes are restarted.
    </ConfirmButton>
  );
}

function LogSection({ lines }: Pick<Log, 'lines'>): ReactNode {
  return (
    <Section
      title="Log"
      description="Its latest stderr, its installation, and its starts and ends, with its secrets masked."
    >
      {lines.length === 0 ? (
        <Text size="sm">Nothing yet.</Text>
      ) : (
        <div className={classes.log} role="region" aria-label="Lines of the log" tabIndex={0}>
          <div>
            {lines.map(({ time, source, text }, index) => (
              <div key={index}>
                <time dateTime={time} title={formatTime(time)}>
                  {new Date(time).toLocaleTimeString()}
                </time>{' '}
                {source !== 'stderr' && <b>{source}: </b>}
                <RevealedText>{text}</RevealedText>
              </div>
            ))}
          </div>
        </div>
      )}
    </Section>
  );
}
