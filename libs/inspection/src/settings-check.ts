import { ToolgateError } from '#contracts/errors';
import type { InspectedSide, InspectionAction } from '#contracts/inspections';
import { BUILT_IN_LABEL } from '#contracts/names';
import { checkPattern } from './pattern.js';

interface Settings {
  /** The label of its connection. */
  connection?: string;
  on: InspectedSide;
  action: InspectionAction;
  detect: (string | { pattern: string } | object)[];
}

const invalid = (message: string): ToolgateError => new ToolgateError('invalid_request', message);

/** Throws if an inspection could not work with these settings. */
export function checkSettings({ connection, on, action, detect }: Settings): void {
  if (connection === BUILT_IN_LABEL)
    throw invalid("connection: Toolgate's built-in tools are not inspected.");
  if (action === 'review' && on !== 'arguments')
    throw invalid('action: only arguments can be reviewed, since a result comes after the tool has run.');
  const seen = new Set<string>();
  for (const [at, detector] of detect.entries()) {
    const pattern = typeof detector === 'object' && 'pattern' in detector ? detector.pattern : undefined;
    const what =
      typeof detector === 'string'
        ? `"${detector}"`
        : pattern
          ? `the pattern ${pattern}`
          : 'an outside service';
    if (seen.has(what)) throw invalid(`detect.${at}: this inspection has ${what} already.`);
    seen.add(what);
    try {
      if (pattern) checkPattern(pattern);
    } catch (error) {
      throw error instanceof ToolgateError ? invalid(`detect.${at}: ${error.message}`) : error;
    }
  }
}
