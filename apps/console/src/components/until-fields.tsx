import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { instantOf, localTimeOf } from '../text/local-time.js';
import { FieldRow, MoreFields } from './form.js';
import { formatTime } from './relative-time.js';

type Until = Record<string, string>;

/** The ends of those names that are still chosen. */
export function untilOf(names: string[], until: Until): Until {
  return Object.fromEntries(Object.entries(until).filter(([name, time]) => time && names.includes(name)));
}

export function withEnd(name: string, until: Until): string {
  return Object.hasOwn(until, name) ? `${name}, until ${formatTime(until[name]!)}` : name;
}

/** An optional end for each of some memberships or assignments. */
export function UntilFields({
  names,
  value,
  onChange,
}: {
  names: string[];
  value: Until;
  onChange(until: Until): void;
}): ReactNode {
  const { length } = Object.keys(untilOf(names, value));
  if (names.length === 0) return null;
  return (
    <MoreFields label={length > 0 ? `Ends (${length} set)` : 'Give some of these an end'}>
      <FieldRow>
        {names.map((name) => (
          <TextInput
            key={name}
            type="datetime-local"
            max="9999-12-31T23:59"
            label={`${name} until`}
            value={localTimeOf(value[name] ?? '')}
            onChange={(event) => onChange({ ...value, [name]: instantOf(event.currentTarget.value) })}
          />
        ))}
      </FieldRow>
    </MoreFields>
  );
}
