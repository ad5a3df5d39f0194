import { NativeSelect } from '@mantine/core';
import { type ReactNode, useRef, useState } from 'react';
import type { Risk } from '../../api/api-types.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import type { TargetKind } from './common-policy.js';
import { RISKS } from './policy-terms.js';

interface RiskSelectProps {
  connectionId: string;
  kind: TargetKind;
  name: string;
  risk: Risk | null;
  suggestedRisk?: Risk;
  hasFixedRisk?: boolean;
}

/** An arrow or a letter changes a closed select at once, so what the keyboard picks is saved only by Enter. */
export function RiskSelect({
  connectionId,
  kind,
  name,
  risk,
  suggestedRisk,
  hasFixedRisk,
}: RiskSelectProps): ReactNode {
  const route = kind === 'tool' ? 'PATCH /servers/{label}/risks' : 'PATCH /accounts/{label}/risks';
  const change = useWrite(route, { failed: 'The risk class was not changed' });
  const isByKeyboard = useRef(false);
  const [unsaved, setUnsaved] = useState<string>();
  if (useIsReadOnly()) return risk ? RISKS[risk].label : 'Unclassed';
  const key = `${kind}:${name}`;
  const saved = (change.isPending ? change.variables.body[key] : risk) ?? '';

  function choose(value: string): void {
    // A choice waits for the one before it, so that the two cannot overtake each other.
    if (change.isPending) return setUnsaved(value);
    setUnsaved(undefined);
    if (value !== saved) change.mutate({ label: connectionId, body: { [key]: (value as Risk) || null } });
  }

  const isUnsaved = unsaved !== undefined && unsaved !== saved;
  const hint = suggestedRisk && suggestedRisk !== risk ? `Suggested: ${suggestedRisk}` : '\u00a0';
  return (
    <NativeSelect
      aria-label={`Risk class of ${name}`}
      aria-busy={change.isPending}
      size="xs"
      w="8.5rem"
      disabled={hasFixedRisk}
      description={isUnsaved ? 'Press Enter to save' : hint}
      descriptionProps={{ fz: 'xs', 'aria-live': 'polite' }}
      data={[
        ...(kind === 'tool' ? [{ value: '', label: 'Unclassed' }] : []),
        ...Object.entries(RISKS).map(([value, term]) => ({ value, label: term.label })),
      ]}
      value={unsaved ?? saved}
      onChange={({ currentTarget: { value } }) => (isByKeyboard.current ? setUnsaved(value) : choose(value))}
      onPointerDown={() => (isByKeyboard.current = false)}
      onKeyDown={(event) => {
        isByKeyboard.current = true;
        if (event.key === 'Escape') setUnsaved(undefined);
        if (event.key !== 'Enter' || !isUnsaved) return;
        event.preventDefault();
        choose(unsaved);
      }}
      onBlur={() => {
        isByKeyboard.current = false;
        setUnsaved(undefined);
      }}
    />
  );
}
