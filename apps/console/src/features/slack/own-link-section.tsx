import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import { useWrite } from '../../api/writing-hooks.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { ShownOnce } from '../../components/snippet.js';
import { useSession } from '../session/session-context.js';
import { UnlinkButton } from './links-section.js';

export function OwnLinkSection(): ReactNode {
  const { email } = useSession();
  return (
    <Loaded from={useAll('GET /slack/links', {})}>
      {(links) => {
        const own = links.find(({ person }) => person === email);
        const link = (
          <DialogButton label="Link Slack" title="Link your Slack account">
            {(close) => <CodeForm onClose={close} />}
          </DialogButton>
        );
        return (
          <Section
            title="Slack"
            description="Approve and deny in Slack what you may decide here."
            actions={own ? <UnlinkButton person={email} look="plain" /> : link}
          >
            <Text size="sm">
              {own
                ? `The Slack user ${own.userId} decides as you${own.vouchedBy ? `, on the word of ${own.vouchedBy}` : ''}.`
                : 'No Slack account is linked to you, so your clicks there do not count yet.'}
            </Text>
          </Section>
        );
      }}
    </Loaded>
  );
}

function CodeForm({ onClose }: { onClose(): void }): ReactNode {
  const issue = useWrite('POST /slack/codes');
  if (issue.data)
    return (
      <ShownOnce label="Command" secret={issue.data.command} onDone={onClose}>
        <Text size="sm" c="dimmed">
          Send it in any channel of Slack within ten minutes. It works once.
        </Text>
      </ShownOnce>
    );
  return (
    <Form
      submitLabel="Get a code"
      givesSecret
      submission={issue}
      onSubmit={() => issue.mutate({})}
      onCancel={onClose}
    >
      <Text size="sm">
        You get a command to send in Slack. Whoever sends it decides as you, so give it to nobody who asks for
        it.
      </Text>
    </Form>
  );
}
