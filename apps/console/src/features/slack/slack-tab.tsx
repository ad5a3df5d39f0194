import { Alert, List, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import type { Answer } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { Fact, Facts } from '../../components/facts.js';
import { Form, SecretInput } from '../../components/form.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { Snippet } from '../../components/snippet.js';
import { type Term, TermBadge } from '../../components/terms.js';
import { LinksSection } from './links-section.js';

type Slack = Answer<'GET /slack'>;

const STATUSES: Record<Slack['status'], Term> = {
  off: { label: 'Not set up' },
  connecting: { label: 'Connecting', color: 'yellow' },
  connected: { label: 'Connected', color: 'teal' },
  failing: { label: 'Failing', color: 'red' },
  unknown: { label: 'Unknown', color: 'yellow' },
};

export function SlackTab(): ReactNode {
  const { isAdmin } = useWorkspace();
  return (
    <Loaded from={useRead('GET /slack', {}, { refetchInterval: 3000 })}>
      {(slack) => (
        <>
          <Section
            title="Decide in Slack"
            description="Approvals are posted in a channel, with buttons. Nothing of Toolgate has to be public."
            actions={isAdmin && <Actions slack={slack} />}
          >
            {slack.status === 'off' && isAdmin ? <Steps /> : <Standing slack={slack} />}
          </Section>
          {slack.status !== 'off' && <LinksSection />}
        </>
      )}
    </Loaded>
  );
}

function Steps(): ReactNode {
  return (
    <Stack>
      <List type="ordered" size="sm" spacing={4}>
        <List.Item>At api.slack.com/apps, create an app from the manifest below, and install it.</List.Item>
        <List.Item>Under Basic Information, generate an app-level token with connections:write.</List.Item>
        <List.Item>Invite the app to a private channel of those who approve.</List.Item>
        <List.Item>Choose “Set up”, and enter the channel and both tokens.</List.Item>
      </List>
      <Loaded from={useRead('GET /slack/manifest', {})}>
        {({ manifest }) => <Snippet label="Manifest">{manifest}</Snippet>}
      </Loaded>
    </Stack>
  );
}

function Standing({ slack: { status, lastError, team, channel, savedBy } }: { slack: Slack }): ReactNode {
  return (
    <Stack>
      {lastError && <Alert color="red">{lastError} Approvals can still be decided in the console.</Alert>}
      {status === 'unknown' && <Text size="sm">The service that talks to Slack does not answer.</Text>}
      <Facts>
        <Fact label="Status">
          <TermBadge term={STATUSES[status]} />
        </Fact>
        <Fact label="Slack workspace">{team}</Fact>
        <Fact label="Channel">{channel}</Fact>
        <Fact label="Saved by">{savedBy}</Fact>
      </Facts>
    </Stack>
  );
}

function Actions({ slack: { channel } }: { slack: Slack }): ReactNode {
  return (
    <>
      <DialogButton
        label={channel ? 'Change' : 'Set up'}
        title="Decide in Slack"
        look={channel ? 'plain' : 'add'}
      >
        {(close) => <SetupForm channel={channel} onClose={close} />}
      </DialogButton>
      {channel && (
        <ConfirmButton
          label="Remove"
          title="Remove Slack"
          look="plain"
          action={(workspace) => request(workspace, 'DELETE /slack', {})}
        >
          The tokens and everybody’s links are deleted. Pending approvals still wait in the console. What has
          been posted stays in the channel, and its buttons stop working.
        </ConfirmButton>
      )}
    </>
  );
}

function SetupForm({ channel, onClose }: { channel: string | null; onClose(): void }): ReactNode {
  const form = useForm({ initialValues: { channel: channel ?? '', botToken: '', appToken: '' } });
  const save = useWrite('PUT /slack', { onSuccess: onClose });
  const { botToken, appToken } = form.values;
  const body = {
    channel: form.values.channel,
    botToken: botToken || undefined,
    appToken: appToken || undefined,
  };
  const required = !channel || Boolean(botToken || appToken);
  const kept = channel
    ? 'Leave both empty to keep them. Tokens of another Slack workspace end all links.'
    : 'Kept in Vault, and never shown again.';
  return (
    <Form
      submitLabel="Test and save"
      submission={save}
      onSubmit={() => save.mutate({ body })}
      onCancel={onClose}
    >
      <Alert color="yellow">
        Everybody in the channel can read the arguments of calls that need approval, whatever their rights in
        Toolgate.
      </Alert>
      <TextInput
        label="Channel ID"
        description="At the foot of the channel’s details in Slack. The test posts a line there."
        placeholder="C0123456789"
        required
        data-autofocus
        {...form.getInputProps('channel')}
      />
      <SecretInput
        label="Bot token"
        description={kept}
        placeholder="xoxb-…"
        required={required}
        {...form.getInputProps('botToken')}
      />
      <SecretInput
        label="App-level token"
        placeholder="xapp-…"
        required={required}
        {...form.getInputProps('appToken')}
      />
    </Form>
  );
}
