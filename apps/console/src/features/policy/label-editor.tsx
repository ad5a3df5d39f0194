import { Button, Checkbox, Group, Stack, TagsInput, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Connection } from '../../api/api-types.js';
import { useWrite } from '../../api/writing-hooks.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import type { TargetKind } from './common-policy.js';
import { LabelBadges } from './label-badges.js';
import { EVERY_TARGET, LABELS } from './label-terms.js';

interface LabelsProps {
  connection: Connection;
  kind: TargetKind;
  name: string;
  /** Those that a scope comes with. */
  providerLabels?: string[];
}

/** The labels of a tool or a scope, with those that it has from `*`. */
export function TargetLabels(props: LabelsProps): ReactNode {
  const { own, fixed } = labelsOf(props);
  const all = [...new Set([...own, ...fixed])].sort();
  return (
    <Group gap={4}>
      <LabelBadges labels={all} />
      <DialogButton label="Edit" title={`Edit the labels of ${props.name}`} look="row">
        {(close) => <LabelForm {...props} onClose={close} />}
      </DialogButton>
    </Group>
  );
}

export function LabelAllButton({ connection, kind }: Pick<LabelsProps, 'connection' | 'kind'>): ReactNode {
  const title = kind === 'tool' ? 'Labels of every tool, prompt and resource' : 'Labels of every scope';
  return (
    <DialogButton label="Label all" title={title} look="plain">
      {(close) => <LabelForm connection={connection} kind={kind} name={EVERY_TARGET} onClose={close} />}
    </DialogButton>
  );
}

/** `fixed` are those that cannot be taken away here. */
function labelsOf({ connection, kind, name, providerLabels = [] }: LabelsProps): {
  own: string[];
  fixed: string[];
  isSet: boolean;
} {
  const entries = new Map(Object.entries(connection.labels));
  const ofAll = entries.get(EVERY_TARGET) ?? [];
  if (name === EVERY_TARGET) return { own: ofAll, fixed: [], isSet: false };
  const set = entries.get(`${kind}:${name}`) ?? entries.get(name);
  return connection.personal
    ? { own: set ?? [], fixed: [...ofAll, ...providerLabels], isSet: false }
    : { own: set ?? providerLabels, fixed: ofAll, isSet: set !== undefined };
}

function LabelForm({ onClose, ...props }: LabelsProps & { onClose(): void }): ReactNode {
  const { connection, kind, name } = props;
  const { own, fixed, isSet } = labelsOf(props);
  const [builtIn, setBuiltIn] = useState(own.filter((label) => LABELS.has(label)));
  const [others, setOthers] = useState(own.filter((label) => !LABELS.has(label)));
  const route = kind === 'tool' ? 'PATCH /servers/{label}/labels' : 'PATCH /accounts/{label}/labels';
  const change = useWrite(route, { done: 'Labels saved', onSuccess: onClose });
  const save = (labels: string[] | null): void =>
    change.mutate({
      label: connection.id,
      body: { [name === EVERY_TARGET ? name : `${kind}:${name}`]: labels },
    });
  return (
    <Form
      submitLabel="Save"
      submission={change}
      onSubmit={() => save([...builtIn, ...others])}
      onCancel={onClose}
    >
      <Stack gap="xs">
        {[...LABELS].map(([label, { description }]) => (
          <Checkbox
            key={label}
            label={label}
            description={description}
            disabled={fixed.includes(label)}
            checked={fixed.includes(label) || builtIn.includes(label)}
            onChange={({ currentTarget: { checked } }) =>
              setBuiltIn(checked ? [...builtIn, label] : builtIn.filter((each) => each !== label))
            }
          />
        ))}
      </Stack>
      <TagsInput label="Labels of your own" placeholder="finance" value={others} onChange={setOthers} />
      {fixed.length > 0 && (
        <Text size="sm" c="dimmed">
          It has {[...new Set(fixed)].join(', ')} in any case, from “Label all”
          {connection.personal && kind === 'scope' && ' or from its provider'}.
        </Text>
      )}
      {kind === 'scope' && isSet && (
        <Button variant="default" disabled={change.isPending} onClick={() => save(null)}>
          Use the provider’s labels
        </Button>
      )}
    </Form>
  );
}
