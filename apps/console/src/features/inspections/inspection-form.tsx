import {
  Alert,
  Autocomplete,
  Button,
  Checkbox,
  Group,
  NumberInput,
  Select,
  SimpleGrid,
  Text,
  TextInput,
} from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useConnections } from '../../api/connection-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { FieldRow, Form } from '../../components/form.js';
import { ShownOnce } from '../../components/snippet.js';
import { TermSelect } from '../../components/terms.js';
import { type ConnectionChoice, useTargetNames } from '../policy/choices-hooks.js';
import { RISKS } from '../policy/policy-terms.js';
import { ACTIONS, DETECTORS, type Inspection, SIDES } from './inspection-terms.js';
import { settingsOf, type Values, valuesOf } from './inspection-values.js';

type FormValues = Values & { connection: string | null; target: string };
type Fields = { form: UseFormReturnType<FormValues> };

const { review, ...RESULT_ACTIONS } = ACTIONS;

interface InspectionFormProps {
  connections: ConnectionChoice[];
  /** What an existing inspection covers cannot change. */
  inspection?: Inspection;
  onClose(): void;
}

export function InspectionForm({ connections, inspection, onClose }: InspectionFormProps): ReactNode {
  const { isAdmin } = useWorkspace();
  const onSuccess = ({ secret }: { secret?: string }): void => (secret ? undefined : onClose());
  const add = useWrite('POST /inspections', { done: 'Inspection added', onSuccess });
  const save = useWrite('PATCH /inspections/{id}', { done: 'Inspection saved', onSuccess });
  const form = useForm<FormValues>({
    initialValues: {
      connection: inspection?.connection ?? (connections.length === 1 ? connections[0]!.value : null),
      target: '*',
      ...valuesOf(inspection),
    },
  });
  const { connection, target, on, action, hasService } = form.values;
  const targets = useTargetNames(inspection || connection === '*' ? '' : (connection ?? ''));
  const isPersonal = useConnections().find(
    ({ id, label }) => id === connection || label === connection,
  )?.personal;

  const secret = (add.data ?? save.data)?.secret;
  if (secret)
    return (
      <ShownOnce label="Signing secret" secret={secret} onDone={onClose}>
        <Text size="sm" c="dimmed">
          The service can check each request with it, using any Standard Webhooks library.
        </Text>
      </ShownOnce>
    );

  function submit(): void {
    const settings = settingsOf(form.values);
    if (settings.detect.length === 0) return form.setFieldError('builtIn', 'Choose something to look for.');
    if (!inspection) return add.mutate({ body: { connection: connection ?? '', target, ...settings } });
    save.mutate({ id: inspection.id, body: changedFields(settingsOf(form.getInitialValues()), settings) });
  }

  return (
    <Form
      submitLabel={inspection ? 'Save' : 'Add inspection'}
      submission={inspection ? save : add}
      givesSecret={hasService}
      onSubmit={submit}
      onCancel={onClose}
    >
      {!inspection && (
        <FieldRow>
          <Select
            label="Server or account"
            required
            data={connections}
            disabled={connections.length === 1}
            {...form.getInputProps('connection')}
          />
          <Autocomplete
            label="Target"
            description="A tool, a scope, a risk class, or * for everything."
            required
            data={[...new Set(['*', ...Object.keys(RISKS), ...targets])]}
            {...form.getInputProps('target')}
          />
        </FieldRow>
      )}
      <FieldRow>
        <TermSelect
          label="Inspect"
          terms={SIDES}
          value={on}
          onChange={({ currentTarget: { value } }) =>
            form.setValues({ on: value as Values['on'], action: action === 'review' ? 'block' : action })
          }
        />
        <TermSelect
          label="On a finding"
          terms={on === 'results' ? RESULT_ACTIONS : ACTIONS}
          {...form.getInputProps('action')}
        />
      </FieldRow>
      <Checkbox.Group label="Look for" {...form.getInputProps('builtIn')}>
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" my="xs">
          {Object.entries(DETECTORS).map(([value, label]) => (
            <Checkbox key={value} value={value} label={label} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <PatternFields form={form} />
      {isAdmin && (!isPersonal || hasService) && <ServiceFields form={form} inspection={inspection} />}
      {action !== 'flag' && (
        <Checkbox
          label="Let images and other content that is no text pass"
          description="They cannot be inspected, so otherwise they are held back."
          {...form.getInputProps('passesBinary', { type: 'checkbox' })}
        />
      )}
      <TextInput label="Name (optional)" maxLength={100} {...form.getInputProps('name')} />
    </Form>
  );
}

function PatternFields({ form }: Fields): ReactNode {
  return (
    <>
      {form.values.patterns.map((_pattern, at) => (
        <Group key={at} align="flex-end" gap="xs">
          <TextInput
            label={`Pattern ${at + 1}, in RE2`}
            required
            flex="2 1 14rem"
            placeholder="ACME-\d{6}"
            spellCheck={false}
            styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
            {...form.getInputProps(`patterns.${at}.pattern`)}
          />
          <TextInput
            label="Called"
            flex="1 1 7rem"
            placeholder="pattern"
            maxLength={40}
            {...form.getInputProps(`patterns.${at}.name`)}
          />
          <Button
            variant="default"
            aria-label={`Remove pattern ${at + 1}`}
            onClick={() => form.removeListItem('patterns', at)}
          >
            Remove
          </Button>
        </Group>
      ))}
      <Group>
        <Button
          variant="default"
          size="xs"
          onClick={() => form.insertListItem('patterns', { name: '', pattern: '' })}
        >
          Add a pattern
        </Button>
      </Group>
    </>
  );
}

function ServiceFields({ form, inspection }: Fields & { inspection?: Inspection }): ReactNode {
  const { hasService, connection, on } = form.values;
  const isStored = inspection?.service && !inspection.service.ended;
  return (
    <>
      <Checkbox
        label="Also ask an outside service"
        {...form.getInputProps('hasService', { type: 'checkbox' })}
      />
      {hasService && (
        <>
          <Alert color="yellow" role="note">
            It is sent the {on} of these calls
            {connection === '*' &&
              ', also of those to people’s personal servers and accounts, and they are told its host'}
            . Calls fail while it does not answer, and after you have stopped being an admin without handing
            it over.
          </Alert>
          <TextInput
            label="URL"
            type="url"
            description={`Kept in Vault.${isStored ? ' Another URL gets a new signing secret.' : ''}`}
            required
            autoComplete="off"
            {...form.getInputProps('url')}
          />
          <FieldRow>
            <TextInput
              label="Its findings are called"
              placeholder="hook"
              maxLength={40}
              {...form.getInputProps('serviceName')}
            />
            <NumberInput
              label="Deadline in milliseconds"
              required
              min={1}
              max={30_000}
              {...form.getInputProps('timeoutMs')}
            />
          </FieldRow>
        </>
      )}
    </>
  );
}
