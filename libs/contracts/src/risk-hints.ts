import type { Definition } from './catalogue.js';
import { memberOf } from './large-json/split-json.js';
import type { Risk } from './state.js';

/** The specification's defaults: a tool without hints may be destructive. */
export function suggestedRisk({ bytes }: Definition): Risk {
  const annotations = memberOf(bytes, 'annotations');
  const hint = (name: string): string | undefined => memberOf(annotations, name)?.toString();
  if (hint('readOnlyHint') === 'true') return 'read';
  return hint('destructiveHint') === 'false' ? 'write' : 'destructive';
}

/** The annotations that suggest each class. */
export const RISK_HINTS: Record<Risk, object | undefined> = {
  read: { readOnlyHint: true },
  write: { destructiveHint: false },
  destructive: undefined,
};
