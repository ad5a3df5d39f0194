import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { FieldRow } from '../../components/form.js';
import { TermSelect } from '../../components/terms.js';
import type { ConnectionValues } from './connection-values.js';

const FIELDS = [
  ['auditArguments', 'Arguments in the audit log', 'Only of reviewed calls'],
  ['auditResults', 'Results in the audit log', 'None'],
] as const;
const ALL = 'Of every call';

interface EvidenceFieldsProps {
  form: Pick<UseFormReturnType<ConnectionValues>, 'getInputProps'>;
  isPersonal: boolean;
}

export function EvidenceFields({ form, isPersonal }: EvidenceFieldsProps): ReactNode {
  const { isAdmin } = useWorkspace();
  const workspace = useRead('GET /', {}).data;
  return (
    <FieldRow>
      {FIELDS.map(([name, label, off]) => {
        const now = workspace ? `: ${(workspace[name] ? ALL : off).toLowerCase()}` : '';
        return (
          <TermSelect
            key={name}
            label={label}
            description={!isAdmin && 'Only admins change this.'}
            disabled={!isAdmin}
            terms={{
              '': { label: `As the workspace${now}` },
              true: { label: ALL },
              ...(!isPersonal && { false: { label: off } }),
            }}
            {...form.getInputProps(name)}
          />
        );
      })}
    </FieldRow>
  );
}
