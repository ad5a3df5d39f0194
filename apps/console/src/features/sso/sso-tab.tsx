import { Box, Button } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { Sso } from '../../api/api-types.js';
import { Form } from '../../components/form.js';
import { Section } from '../../components/page.js';
import { AdminKeyInput } from '../session/admin-key.js';
import { sessionQuery, signInMethodsQuery } from '../session/session-queries.js';
import { EndSection } from './end-section.js';
import { unlock, type Unlocked } from './operator-client.js';
import { SsoForm } from './sso-form.js';

/** The admin key lives in this component's state, and so goes when the person leaves the tab. */
export function SsoTab(): ReactNode {
  const client = useQueryClient();
  const [unlocked, setUnlocked] = useState<Unlocked>();
  const [saves, setSaves] = useState(0);
  if (!unlocked) return <UnlockSection onUnlock={setUnlocked} />;

  function show(sso: Sso | null): void {
    setUnlocked((now) => now && { ...now, sso });
    setSaves(saves + 1);
    // The change may have ended this very session.
    for (const { queryKey } of [sessionQuery, signInMethodsQuery])
      void client.invalidateQueries({ queryKey });
  }

  const lock = (
    <Button variant="default" leftSection={<Lock size={16} />} onClick={() => setUnlocked(undefined)}>
      Forget the key
    </Button>
  );
  return (
    <>
      <Section
        title="Single sign-on"
        description="One OpenID Connect provider serves every workspace of this Toolgate."
        actions={lock}
      >
        <SsoForm key={saves} unlocked={unlocked} onSaved={show} />
      </Section>
      {unlocked.sso && <EndSection adminKey={unlocked.key} onEnded={() => show(null)} />}
    </>
  );
}

function UnlockSection({ onUnlock }: { onUnlock(unlocked: Unlocked): void }): ReactNode {
  const [key, setKey] = useInputState('');
  const { data: methods } = useQuery(signInMethodsQuery);
  const check = useAction({ mutationFn: () => unlock(key), onSuccess: onUnlock });
  const state = methods
    ? methods.sso
      ? `People sign in with ${methods.sso.name}. `
      : 'It is not set up. '
    : '';
  return (
    <Section
      title="Single sign-on"
      description={`${state}Its settings hold for every workspace, so they need the operator’s admin key.`}
    >
      <Box maw="32rem">
        <Form submitLabel="Continue" submission={check} onSubmit={check.mutate}>
          <AdminKeyInput value={key} onChange={setKey} />
        </Form>
      </Box>
    </Section>
  );
}
