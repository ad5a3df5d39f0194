import { UnstyledButton } from '@mantine/core';
import type { KeyboardEvent, ReactNode, Ref } from 'react';
import type { Effect } from '../../api/api-types.js';
import { EFFECTS } from './policy-terms.js';
import classes from './policy.module.css';

const STEPS: Partial<Record<string, number>> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

interface EffectChoiceProps {
  label: string;
  value: Effect;
  isBusy: boolean;
  /** Gets the button of the effect that is shown. */
  ref: Ref<HTMLButtonElement>;
  onChoose(effect: Effect): void;
}

/** Native radio buttons would choose whatever an arrow key reaches, and say nothing when the checked one is chosen. */
export function EffectChoice({ label, value, isBusy, ref, onChoose }: EffectChoiceProps): ReactNode {
  return (
    <div role="radiogroup" aria-label={label} className={classes.effects} onKeyDown={moveFocus}>
      {(Object.keys(EFFECTS) as Effect[]).map((effect) => (
        <UnstyledButton
          key={effect}
          ref={effect === value ? ref : undefined}
          role="radio"
          aria-checked={effect === value}
          aria-disabled={isBusy}
          tabIndex={effect === value ? 0 : -1}
          className={classes.effect}
          data-effect={effect}
          onClick={() => isBusy || onChoose(effect)}
        >
          {EFFECTS[effect].label}
        </UnstyledButton>
      ))}
    </div>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  buttons.at((buttons.findIndex((button) => button === event.target) + step) % buttons.length)!.focus();
}
