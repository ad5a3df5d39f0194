import { CliError } from '../terminal/cli-error.js';
import { counted } from '../terminal/output.js';
import type { FileTest } from '../workspace-file/test.schema.js';

export interface TestResult {
  /** As in "toolgate.yaml:12". */
  place: string;
  name: string;
  passed: boolean;
  expected: FileTest['expect'];
  actual: FileTest['expect'];
  failure?: string;
  /** Why it may not test what it was meant to. */
  notes: string[];
}

/** Throws if a test has failed. `consequence` is a further sentence of the message. */
export function requirePassed(results: TestResult[], consequence = ''): void {
  const failed = results.filter(({ passed }) => !passed);
  if (failed.length === 0) return;
  throw new CliError(
    'failed',
    `${failed.length} of ${counted(results.length, 'test')} failed. ${consequence}`.trim(),
    failed.flatMap(({ place, name, failure, notes }) => [
      `${place}: ${name}: ${failure}`,
      ...notes.map((note) => `  Note: ${note}`),
    ]),
  );
}

export function summaryOf(results: TestResult[]): string[] {
  const passed = results.filter((result) => result.passed);
  if (results.length === 0) return [];
  return [
    ...passed.flatMap(({ place, name, notes }) => notes.map((note) => `${place}: ${name}: ${note}`)),
    `${counted(passed.length, 'test')} passed.`,
  ];
}
