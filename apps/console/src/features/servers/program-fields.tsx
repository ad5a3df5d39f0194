import { ActionIcon, Button, Checkbox, Group, Paper, Stack, Text, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Server } from '../../api/api-types.js';
import { useRead } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { FieldRow, SecretInput } from '../../components/form.js';
import { type Term, TermSelect } from '../../components/terms.js';
import { splitWords } from '../../text/command-line.js';
import { NEW_VARIABLE, type Variable, variablesOf } from './program-values.js';
import type { ServerValues } from './server-values.js';

const KINDS: Record<Variable['kind'], Term> = {
  plain: { label: 'Plain', description: 'It can be read and is exported.' },
  secret: { label: 'Secret for some hosts', description: 'The program gets only a placeholder.' },
  exposed: { label: 'Exposed secret', description: 'The program holds it.' },
};

interface FieldsProps {
  form: UseFormReturnType<ServerValues>;
  server?: Server;
}

/** For a field's `ref`. The browser then does not send the form. */
const refusing = (fault: string | false) => (input: HTMLInputElement | HTMLTextAreaElement | null) =>
  input?.setCustomValidity(fault || '');

export function ProgramFields({ form, server }: FieldsProps): ReactNode {
  const { commandLine, variables, mounts } = form.values;
  const { data: hosting } = useRead('GET /hosting', {}, { enabled: useWorkspace().seesAll });
  const folders = hosting?.mountFolders;
  return (
    <>
      <Textarea
        label="Command"
        description="With its arguments, quoted as in a shell. A package of npx or uvx is installed once, and pinned."
        placeholder="npx -y @modelcontextprotocol/server-memory"
        required
        autosize
        spellCheck={false}
        autoCapitalize="off"
        ref={refusing(!splitWords(commandLine) && 'A quote is not closed.')}
        {...form.getInputProps('commandLine')}
      />
      {variables.map((_variable, index) => (
        <VariableFields key={index} form={form} server={server} index={index} />
      ))}
      <AddButton label="Add variable" onClick={() => form.insertListItem('variables', NEW_VARIABLE)}>
        A setting or a secret, in its environment.
      </AddButton>
      <Textarea
        label="Allowed hosts"
        description="It reaches nothing else. Separate them with commas. The hosts of a secret that you enter are added."
        placeholder="None"
        autosize
        spellCheck={false}
        {...form.getInputProps('allowedHosts')}
      />
      {mounts.map((_mount, index) => (
        <Group key={index} align="end" gap="xs" wrap="nowrap">
          <TextInput label="Folder" required flex={1} {...form.getInputProps(`mounts.${index}.path`)} />
          <Checkbox
            label="Writable"
            mb={8}
            {...form.getInputProps(`mounts.${index}.writable`, { type: 'checkbox' })}
          />
          <RemoveButton
            label={`Remove folder ${index + 1}`}
            onClick={() => form.removeListItem('mounts', index)}
          />
        </Group>
      ))}
      <AddButton
        label="Mount a folder"
        isDisabled={folders?.length === 0}
        onClick={() => form.insertListItem('mounts', { path: '', writable: false })}
      >
        {folders &&
          (folders.length > 0
            ? `Within ${folders.join(', ')}.`
            : 'The operator permits none, in TOOLGATE_HOSTED_MOUNTS.')}
      </AddButton>
    </>
  );
}

function VariableFields({ form, server, index }: FieldsProps & { index: number }): ReactNode {
  const { variables } = form.values;
  const variable = variables[index]!;
  const field = (name: keyof Variable): ReturnType<typeof form.getInputProps> =>
    form.getInputProps(`variables.${index}.${name}`);
  const isRepeated = variables.slice(0, index).some(({ name }) => name.trim() === variable.name.trim());
  const isStored = variablesOf(server).some(
    (stored) => JSON.stringify(stored) === JSON.stringify({ ...variable, value: '' }),
  );
  return (
    <Paper p="sm" role="group" aria-label={`Variable ${index + 1}`}>
      <Stack gap="xs">
        <Group align="end" gap="xs" wrap="nowrap">
          <TextInput
            label="Variable"
            placeholder="API_TOKEN"
            required
            flex={1}
            autoComplete="off"
            ref={refusing(isRepeated && 'Another variable has this name.')}
            {...field('name')}
          />
          <RemoveButton
            label={`Remove variable ${index + 1}`}
            onClick={() => form.removeListItem('variables', index)}
          />
        </Group>
        <FieldRow>
          <TermSelect label="Kind" terms={KINDS} {...field('kind')} />
          {variable.kind === 'plain' ? (
            <Textarea
              label="Value"
              description="It must be no secret."
              autosize
              spellCheck={false}
              {...field('value')}
            />
          ) : (
            !variable.isOwn && <SecretInput label="Value" isStored={isStored} {...field('value')} />
          )}
        </FieldRow>
        {variable.kind !== 'plain' && (
          <Checkbox
            label="Each person enters their own"
            description={variable.isOwn && 'A bound agent acts for nobody, so it cannot use this server.'}
            {...form.getInputProps(`variables.${index}.isOwn`, { type: 'checkbox' })}
          />
        )}
        {variable.kind === 'secret' && (
          <FieldRow>
            <TextInput label="Sent only to" placeholder="api.example.com" required {...field('hosts')} />
            <TextInput label="In the headers" placeholder="Authorization" {...field('headers')} />
          </FieldRow>
        )}
      </Stack>
    </Paper>
  );
}

function AddButton({
  label,
  isDisabled,
  onClick,
  children,
}: {
  label: string;
  isDisabled?: boolean;
  onClick(): void;
  children: ReactNode;
}): ReactNode {
  return (
    <Group gap="sm">
      <Button
        variant="default"
        size="xs"
        leftSection={<Plus size={14} />}
        disabled={isDisabled}
        onClick={onClick}
      >
        {label}
      </Button>
      <Text size="xs" c="dimmed">
        {children}
      </Text>
    </Group>
  );
}

function RemoveButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <ActionIcon variant="default" size={36} aria-label={label} onClick={onClick}>
      <X size={16} />
    </ActionIcon>
  );
}
