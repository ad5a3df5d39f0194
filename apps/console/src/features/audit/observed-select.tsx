import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import { shorten } from '../../text/formats.js';
import { describeLimit } from '../policy/quota-terms.js';
import { describeRule } from '../policy/rule-columns.js';

/** A link may bring the id of a rule or a quota that has gone. That is offered too, so that no filter is hidden. */
export function ObservedSelect(select: NativeSelectProps): ReactNode {
  const { data: rules = [] } = useAll('GET /rules', {});
  const { data: quotas = [] } = useAll('GET /quotas', {});
  const chosen = String(select.value);
  const options = [...rules, ...quotas]
    .filter(({ id, mode, observedCalls }) => mode === 'observe' || Boolean(observedCalls) || id === chosen)
    .map((each) => ({
      value: each.id,
      label: shorten(each.name ?? ('effect' in each ? describeRule(each) : describeLimit(each)), 60),
    }));
  if (chosen && !options.some(({ value }) => value === chosen))
    options.push({ value: chosen, label: chosen });
  if (options.length === 0) return null;
  return <NativeSelect label="Observed by" data={[{ value: '', label: 'Any' }, ...options]} {...select} />;
}
