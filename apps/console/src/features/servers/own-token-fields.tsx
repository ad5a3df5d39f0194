import { TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { TermSelect } from '../../components/terms.js';
import { TOKEN_GRANT_KINDS } from '../connections/connection-values.js';
import type { ServerValues } from './server-values.js';

/** Whether a bearer token or headers are one for all, or each person's own. */
export function OwnTokenFields({ form }: { form: UseFormReturnType<ServerValues> }): ReactNode {
  const { authType, grant } = form.values;
  return (
    <>
      <TermSelect label="Whose credential" terms={TOKEN_GRANT_KINDS} {...form.getInputProps('grant')} />
      {authType === 'headers' && grant === 'per_person' && (
        <TextInput
          label="Headers that people enter"
          description="Separate them with commas. Without any, each person names their own."
          placeholder="X-Api-Key"
          {...form.getInputProps('ownHeaderNames')}
        />
      )}
    </>
  );
}
