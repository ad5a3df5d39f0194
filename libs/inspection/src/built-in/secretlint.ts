import { rules } from '@secretlint/secretlint-rule-preset-recommend';

interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): void };
}

/** Gives the secrets that one rule finds in a short text. */
export type Judge = (content: string) => string[];

/**
 * Drives one rule of secretlint's preset. Its engine would cost more than a whole call, and would obey a
 * `secretlint-disable` comment in the text.
 */
export function secretlintRule(name: string): Judge {
  const rule = (rules as Rule[]).find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${name}`)!;
  let found: string[] = [];
  const context = {
    // Some rules report a range that misses the secret, but each gives the secret as its message's first value.
    createTranslator: () => (_id: string, values: Record<string, string>) => Object.values(values)[0],
    report: ({ message }: { message: string }) => found.push(message),
  };
  const scanner = rule.create(context, { enableIDScanRule: true });
  return (content) => {
    found = [];
    // The name only turns on npm's rule for `_authToken`. No file is read.
    scanner.file({ content, filePath: '.npmrc' });
    return found;
  };
}
