import { Checkbox, FileInput, SegmentedControl, TagsInput, Textarea, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { notifications } from '@mantine/notifications';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { Provider, Risk } from '../../api/api-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useChange } from '../../api/writing-hooks.js';
import { FieldRow, Form } from '../../components/form.js';
import { TermSelect } from '../../components/terms.js';
import { labelOf } from '../connections/connection-values.js';
import { HeldChanges } from './held-changes.js';
import { ImportPreview } from './import-preview.js';
import { importProvider, type ImportValues, importValuesOf, MAX_MEBIBYTES } from './import-values.js';

const SOURCES = [
  { value: 'file', label: 'File' },
  { value: 'url', label: 'URL' },
  { value: 'text', label: 'Text' },
];

/** Shows what the document would give before anything is saved. With `provider`, it imports that one again. */
export function ImportForm({ provider, onClose }: { provider?: Provider; onClose(): void }): ReactNode {
  const { id } = useWorkspace();
  const [chosen, setChosen] = useState<Record<string, Risk>>({});
  const preview = useAction({
    mutationFn: (values: ImportValues) => importProvider(id, values, { dryRun: true }),
  });
  const seen = preview.data;
  // A class that was chosen outlasts an edit of the form, unless the document is then one without that operation.
  const risks = Object.fromEntries(
    Object.entries(chosen).filter(([name]) => seen?.operations.some((each) => each.id === name)),
  );
  const save = useChange(
    (workspace, values: ImportValues) => importProvider(workspace, values, { id: seen!.provider.id, risks }),
    {
      onSuccess: ({ held, exists }) => {
        if (held) return;
        notifications.show({
          message: exists ? 'Provider imported' : 'Provider added',
          color: 'teal',
          role: 'status',
        });
        onClose();
      },
    },
  );
  const form = useForm({
    initialValues: importValuesOf(provider),
    onValuesChange: () => [preview, save].forEach((step) => step.reset()),
  });
  if (save.data?.held) return <HeldChanges providerId={save.data.provider.id} />;

  const step = seen ? save : preview;
  const fallback = provider && !form.values.fresh ? 'As before' : 'As the document says';
  return (
    <Form
      submitLabel={!seen ? 'Preview' : seen.exists ? 'Import again' : 'Add provider'}
      submission={step}
      onSubmit={() => step.mutate(form.values)}
      onCancel={onClose}
    >
      <DocumentFields form={form} />
      <FieldRow>
        <TextInput label="Name (optional)" placeholder={fallback} {...form.getInputProps('name')} />
        <TextInput
          label="ID"
          placeholder={seen?.provider.id ?? 'From the name'}
          disabled={Boolean(provider)}
          {...form.getInputProps('label')}
          value={labelOf(form.values)}
        />
        <TextInput label="Base URL (optional)" placeholder={fallback} {...form.getInputProps('baseUrl')} />
        <TextInput
          label="Header for the API key (optional)"
          placeholder={fallback}
          {...form.getInputProps('keyHeader')}
        />
        <TagsInput label="Hosts (optional)" placeholder={fallback} {...form.getInputProps('hosts')} />
        <TermSelect
          label="Protocol"
          terms={{ '': { label: fallback }, https: { label: 'HTTPS' }, http: { label: 'Plain HTTP' } }}
          {...form.getInputProps('scheme')}
        />
        <TextInput
          label="OAuth authorization URL (optional)"
          placeholder={fallback}
          {...form.getInputProps('authorizationUrl')}
        />
        <TextInput
          label="OAuth token URL (optional)"
          placeholder={fallback}
          {...form.getInputProps('tokenUrl')}
        />
      </FieldRow>
      {provider && (
        <Checkbox
          label="Keep no setting, class or edit from before"
          {...form.getInputProps('fresh', { type: 'checkbox' })}
        />
      )}
      {seen && (
        <ImportPreview
          imported={seen}
          risks={risks}
          onClass={(name, risk) => setChosen({ ...chosen, [name]: risk })}
        />
      )}
    </Form>
  );
}

function DocumentFields({ form }: { form: UseFormReturnType<ImportValues> }): ReactNode {
  const { from } = form.values;
  const description = `OpenAPI 3 or Swagger 2, as JSON or YAML of up to ${MAX_MEBIBYTES} MiB.`;
  return (
    <>
      <SegmentedControl aria-label="Import from" data={SOURCES} {...form.getInputProps('from')} />
      {from === 'file' && (
        <FileInput
          label="Document"
          placeholder="Choose a file"
          description={description}
          accept=".json,.yaml,.yml"
          {...form.getInputProps('file')}
        />
      )}
      {from === 'url' && (
        <TextInput
          label="Document URL"
          type="url"
          required
          placeholder="https://api.example.com/openapi.json"
          description={description}
          {...form.getInputProps('url')}
        />
      )}
      {from === 'text' && (
        <Textarea
          label="Document"
          required
          rows={8}
          spellCheck={false}
          description={description}
          {...form.getInputProps('text')}
        />
      )}
    </>
  );
}
