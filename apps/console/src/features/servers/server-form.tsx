import { Alert, Checkbox, SegmentedControl, TagsInput, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Server } from '../../api/api-types.js';
import { useConnections } from '../../api/connection-hooks.js';
import { useCatalogue } from '../../api/definitions-hooks.js';
import { useRead } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { FieldRow, Form } from '../../components/form.js';
import { useGoTo } from '../../components/links.js';
import { useRebasedForm } from '../../components/rebased-form-hook.js';
import { type Term, TermSelect } from '../../components/terms.js';
import { CertificateFields } from '../connections/certificate-fields.js';
import { placeOf } from '../connections/connection-controls.js';
import { AccessFields, LimitFields, NamingFields } from '../connections/connection-fields.js';
import { labelOf } from '../connections/connection-values.js';
import { EditForm } from '../connections/edit-form.js';
import { EvidenceFields } from '../connections/evidence-fields.js';
import { IdentityFields } from '../connections/identity-fields.js';
import { AuthFields } from './auth-fields.js';
import { PlainHeaderFields } from './plain-header-fields.js';
import { ProgramFields } from './program-fields.js';
import { KeyFields } from './proof-fields.js';
import { serverSettingsOf, type ServerValues, serverValuesOf } from './server-values.js';

const ACCEPTANCE: Record<Server['acceptChanges'], Term> = {
  manual: {
    label: 'Wait to be accepted',
    description: 'A new tool is withheld, and a changed one needs review.',
  },
  automatic: {
    label: 'Are accepted at once',
    description: 'The server can change what the model is told. Hidden text is still held.',
  },
};
const SESSION_MODES: Record<Server['sessionMode'], Term> = {
  caller: { label: 'One for each caller' },
  client_session: { label: 'One for each client’s session' },
  shared: { label: 'One for everybody', description: 'Only for a server that keeps no state.' },
};

export function NewServerForm({
  isPersonal = false,
  onClose,
}: {
  isPersonal?: boolean;
  onClose(): void;
}): ReactNode {
  const goTo = useGoTo();
  const form = useForm({ initialValues: serverValuesOf() });
  const all = useConnections();
  const add = useWrite('POST /servers', { onSuccess: (server) => goTo(placeOf(server, all)) });
  const body = { ...serverSettingsOf(form.values), label: labelOf(form.values), personal: isPersonal };
  const mayHost = useWorkspace().isAdmin && !isPersonal;
  const { isHosted } = form.values;
  const { data: hosting } = useRead('GET /hosting', {}, { enabled: isHosted });
  return (
    <Form submitLabel="Add server" submission={add} onSubmit={() => add.mutate({ body })} onCancel={onClose}>
      {mayHost && (
        <SegmentedControl
          aria-label="Where it runs"
          data={[
            { value: 'remote', label: 'Remote' },
            { value: 'hosted', label: 'Hosted by Toolgate' },
          ]}
          value={isHosted ? 'hosted' : 'remote'}
          onChange={(value) => form.setFieldValue('isHosted', value === 'hosted')}
        />
      )}
      {isHosted && hosting?.refusal && <Alert color="yellow">{hosting.refusal}</Alert>}
      <MainFields form={form} isPersonal={isPersonal} />
    </Form>
  );
}

export function EditServerForm({ server }: { server: Server }): ReactNode {
  const workspace = useWorkspace().id;
  const form = useRebasedForm(serverValuesOf(server));
  const { data: catalogue } = useCatalogue(server.id);
  const save = useWrite('PATCH /servers/{label}', {
    done: 'Server saved',
    // Resetting the form also empties the fields of secrets.
    onSuccess: (saved) => {
      form.setInitialValues(serverValuesOf(saved));
      form.reset();
    },
  });
  const after = serverSettingsOf(form.values);
  const body = {
    ...changedFields(serverSettingsOf(form.getInitialValues()), after),
    ...(server.droppedAuth && { auth: after.auth, enabled: true }),
  };
  const edit = { label: server.id, body };
  return (
    <EditForm
      submitLabel={server.droppedAuth ? 'Save and enable' : 'Save'}
      isHosted={form.values.isHosted}
      edit={edit}
      preview={() => request(workspace, 'POST /servers/{label}/preview', edit)}
      submission={save}
      onSave={() => save.mutate(edit)}
    >
      <MainFields form={form} server={server} isPersonal={server.personal} />
      <FieldRow>
        <TermSelect
          label="New and changed tools"
          terms={ACCEPTANCE}
          {...form.getInputProps('acceptChanges')}
        />
        <TermSelect label="Upstream sessions" terms={SESSION_MODES} {...form.getInputProps('sessionMode')} />
      </FieldRow>
      <LimitFields form={form} />
      <EvidenceFields form={form} isPersonal={server.personal} />
      <Checkbox
        label="Offer only some of its tools"
        {...form.getInputProps('hasToolList', { type: 'checkbox' })}
      />
      {form.values.hasToolList && (
        <TagsInput
          label="Offered tools"
          limit={50}
          data={catalogue?.tools.map(({ name }) => name)}
          {...form.getInputProps('allowedTools')}
        />
      )}
    </EditForm>
  );
}

function MainFields({
  form,
  server,
  isPersonal,
}: {
  form: UseFormReturnType<ServerValues>;
  server?: Server;
  isPersonal: boolean;
}): ReactNode {
  return (
    <>
      <NamingFields form={form} isNew={!server} />
      {form.values.isHosted ? (
        <ProgramFields form={form} server={server} />
      ) : (
        <>
          <TextInput
            label="URL"
            type="url"
            placeholder="https://mcp.example.com/mcp"
            description={
              server?.url?.includes('***') && !server.droppedAuth
                ? 'What may be a secret is shown as ***. Leave it to keep it.'
                : 'Streamable HTTP or SSE.'
            }
            required
            autoComplete="off"
            {...form.getInputProps('url')}
          />
          <AuthFields form={form} stored={server?.auth} isPersonal={isPersonal} />
          <KeyFields form={form} stored={server?.clientKey} />
          <CertificateFields form={form} stored={server?.clientCertificate} />
          <PlainHeaderFields form={form} />
          {!isPersonal && <IdentityFields form={form} connection={server} />}
        </>
      )}
      <AccessFields form={form} isPersonal={isPersonal} />
    </>
  );
}
