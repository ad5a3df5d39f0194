const MAX_STEPS = 12;

/** Where a passage is. A finding keeps it for good, so it must hold nothing of what was found. */
export interface Place {
  parent?: Place;
  /** A member's name, or an index. */
  step: string | number;
  /** Something was found in that name. */
  isHidden?: boolean;
}

/** Whether a name looks like a programmer's, rather than like data. */
export function isPlainName(name: string): boolean {
  return /^[A-Za-z_$][A-Za-z_$-]{0,30}\d{0,2}$/.test(name);
}

/** Such as `content[0].text`. A name that could be data is written `*`. */
export function describePlace(place: Place): string {
  const path: Place[] = [];
  let at = place;
  for (; at.parent; at = at.parent) path.push(at);
  const steps = path
    .slice(-MAX_STEPS)
    .reverse()
    .map(({ step, isHidden }) =>
      typeof step === 'number' ? `[${step}]` : `.${!isHidden && isPlainName(step) ? step : '*'}`,
    );
  return `${at.step}${steps.join('')}`.replace(/^\./, '');
}
