import { Alert, FileInput, List, TagsInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { Answer } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useChange } from '../../api/writing-hooks.js';
import { Fact, Facts } from '../../components/facts.js';
import { FieldRow, Form } from '../../components/form.js';
import { TermSelect } from '../../components/terms.js';
import { countOf, formatCount } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { labelOf } from '../connections/connection-values.js';

type Imported = Answer<'POST /providers/import'>;

const MAX_DOCUMENT_BYTES = 16 * 1024 * 1024;
const MAX_SKIPPED_SHOWN = 5;

const SCHEMES = {
  '': { label: 'As the document says' },
  https: { label: 'HTTPS' },
  http: { label: 'Plain HTTP' },
};

interface Values {
  file: File | null;
  name: string;
  label: string | null;
  hosts: string[];
  scheme: keyof typeof SCHEMES;
  keyHeader: string;
}

async function importProvider(workspace: string, values: Values, dryRun: boolean): Promise<Imported> {
  const { file, name } = values;
  // People paste a host as their browser shows it.
  const hosts = values.hosts.map((host) => host.replace(/^https?:\/\/|\/$/gi, ''));
  const typedSchemes = values.hosts.map((host) => /^(https?):/i.exec(host)?.[1]?.toLowerCase());
  const scheme = values.scheme || (['https', 'http'] as const).find((each) => typedSchemes.includes(each));
  if (!file) throw new Error('Choose an OpenAPI document.');
  if (file.size > MAX_DOCUMENT_BYTES) throw new Error('The document is larger than 16 MiB.');
  const header = values.keyHeader.trim();
  const apiKey = header
    ? { header, format: /^authorization$/i.test(header) ? 'Bearer {key}' : '{key}' }
    : undefined;
  const document = await file.text();
  const body = {
    id: labelOf(values),
    name,
    document,
    hosts: hosts.length > 0 ? hosts : undefined,
    scheme,
    apiKey,
    dryRun,
  };
  return request(workspace, 'POST /providers/import', { body });
}

/** Shows what the document would give before anything is saved. */
export function ImportForm({ onClose }: { onClose(): void }): ReactNode {
  const { id } = useWorkspace();
  const preview = useAction({ mutationFn: (values: Values) => importProvider(id, values, true) });
  const save = useChange((workspace, values: Values) => importProvider(workspace, values, false), {
    done: 'Provider added',
    onSuccess: onClose,
  });
  const form = useForm<Values>({
    initialValues: { file: null, name: '', label: null, hosts: [], scheme: '', keyHeader: '' },
    onValuesChange: () => [preview, save].forEach((step) => step.reset()),
  });
  const step = preview.data ? save : preview;
  const fromDocument = { placeholder: 'As the document says' };
  return (
    <Form
      submitLabel={preview.data ? 'Add provider' : 'Preview'}
      submission={step}
      onSubmit={() => step.mutate(form.values)}
      onCancel={onClose}
    >
      <FileInput
        label="Document"
        placeholder="Choose a file"
        description="OpenAPI 3 or Swagger 2, as JSON of up to 16 MiB or YAML of up to 2 MiB."
        accept=".json,.yaml,.yml"
        {...form.getInputProps('file')}
      />
      <FieldRow>
        <TextInput label="Name" required {...form.getInputProps('name')} />
        <TextInput label="ID" required {...form.getInputProps('label')} value={labelOf(form.values)} />
        <TagsInput label="Hosts (optional)" {...fromDocument} {...form.getInputProps('hosts')} />
        <TermSelect label="Protocol" terms={SCHEMES} {...form.getInputProps('scheme')} />
        <TextInput
          label="Header for the API key (optional)"
          {...fromDocument}
          {...form.getInputProps('keyHeader')}
        />
      </FieldRow>
      {preview.data && <Preview imported={preview.data} />}
    </Form>
  );
}

function Preview({ imported: { provider, skipped } }: { imported: Imported }): ReactNode {
  const { scheme, hosts, endpoints, scopes, oauth, apiKey } = provider;
  return (
    <>
      <Facts>
        <Fact label="Credentials go to">{hosts.map((host) => `${scheme}://${host}`).join(', ')}</Fact>
        <Fact label="Sign-in">
          {[oauth && `OAuth, with tokens from ${oauth.tokenUrl}`, apiKey && `A key in ${apiKey.header}`]
            .filter(Boolean)
            .join('; ')}
        </Fact>
        <Fact label="Endpoints">{formatCount(Object.keys(endpoints).length)}</Fact>
        <Fact label="Scopes">{formatCount(Object.keys(scopes).length)}</Fact>
      </Facts>
      {scheme === 'http' && (
        <Alert color="yellow" title="Plain HTTP">
          Credentials will travel unencrypted. If the API has HTTPS, choose that as its protocol.
        </Alert>
      )}
      {skipped.length > 0 && (
        <Alert color="yellow" title={`${countOf(skipped.length, 'endpoint')} would stay unmapped`}>
          <List size="sm">
            {skipped.slice(0, MAX_SKIPPED_SHOWN).map(({ endpoint, reason }, index) => (
              <List.Item key={index}>
                <RevealedText>{`${endpoint}: ${reason}`}</RevealedText>
              </List.Item>
            ))}
          </List>
        </Alert>
      )}
    </>
  );
}
