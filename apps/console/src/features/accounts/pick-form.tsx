import { Checkbox, MultiSelect, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Account } from '../../api/api-types.js';
import type { Item } from '../../api/route-types.js';
import { useWrite } from '../../api/writing-hooks.js';
import { Form } from '../../components/form.js';
import { countOf, formatCount } from '../../text/formats.js';

export type Operation = Item<'GET /accounts/{label}/operations'>;

const MAX_LISTED = 50;
/** Typing finds the rest. */
const MAX_OPTIONS = 100;

export function tagsOf(operations: Operation[]): { value: string; label: string }[] {
  const counts = new Map<string, number>();
  for (const tag of operations.flatMap(({ tags }) => [...new Set(tags)]))
    counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...counts].map(([value, count]) => ({ value, label: `${value} (${formatCount(count)})` }));
}

interface PickFormProps {
  account: Account;
  operations: Operation[];
  onClose(): void;
}

export function PickForm({
  account: { id, listedOperations },
  operations,
  onClose,
}: PickFormProps): ReactNode {
  const form = useForm({
    initialValues: {
      isDefault: false,
      tags: listedOperations?.tags ?? [],
      names:
        listedOperations?.names ??
        (operations.every(({ listed }) => listed) ? operations.map((each) => each.id) : []),
    },
  });
  const save = useWrite('PATCH /accounts/{label}', { done: 'Tools saved', onSuccess: onClose });
  const { isDefault, tags, names } = form.values;
  const count = operations.filter(
    (each) => names.includes(each.id) || each.tags.some((tag) => tags.includes(tag)),
  ).length;
  const search = {
    searchable: true,
    limit: MAX_OPTIONS,
    clearable: true,
    disabled: isDefault,
    nothingFoundMessage: 'Nothing matches',
  };
  return (
    <Form
      submitLabel="Save"
      submission={save}
      onSubmit={() =>
        save.mutate({ label: id, body: { listedOperations: isDefault ? null : { tags, names } } })
      }
      onCancel={onClose}
    >
      <Text size="sm">
        A long list of tools floods a model, so at most {MAX_LISTED} are listed. This is no access control:
        rules decide what may be called.
      </Text>
      <MultiSelect label="By tag" data={tagsOf(operations)} {...search} {...form.getInputProps('tags')} />
      <MultiSelect
        label="By name"
        data={operations.map((each) => each.id)}
        {...search}
        {...form.getInputProps('names')}
      />
      {!isDefault && (
        <Text size="sm" role="status" c={count > MAX_LISTED ? 'var(--mantine-color-error)' : undefined}>
          {countOf(count, 'operation')} picked
          {count > MAX_LISTED && `, which is ${formatCount(count - MAX_LISTED)} too many`}.
        </Text>
      )}
      {listedOperations && (
        <Checkbox
          label="Go back to the default"
          description={`All operations of the workspace’s own provider, if it has at most ${MAX_LISTED}. Otherwise none.`}
          {...form.getInputProps('isDefault', { type: 'checkbox' })}
        />
      )}
    </Form>
  );
}
