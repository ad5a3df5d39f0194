import { type Document, type Scalar, visit } from 'yaml';
import { isObject, type JsonObject, parseJson } from '#contracts/json';
import { sameName } from '#policy/spelling';

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/**
 * The document with text in place of each number and flag, so that YAML's guesses change nothing. A test's arguments are
 * the exception, since a condition tells 5 from "5": they keep their types, and their numbers every digit.
 */
export function plainValueOf(document: Document): JsonObject {
  const guessed: Scalar[] = [];
  visit(document, {
    Scalar(key, node) {
      const isGuessed = typeof node.value === 'number' || typeof node.value === 'boolean';
      if (key === 'key' && (isGuessed || node.value === null)) node.value = node.source;
      else if (isGuessed) guessed.push(node);
    },
  });
  const read = (): JsonObject => document.toJS({ maxAliasCount: 10_000 }) as JsonObject;
  for (const node of guessed.filter(({ value }) => typeof value === 'number'))
    node.value = JSON_NUMBER.test(node.source!) ? parseJson(node.source!) : NaN;
  const typedTests = testsOf(read());
  for (const node of guessed) node.value = node.source;
  const value = read();
  testsOf(value).forEach((test, index) => {
    const name = nameIn(test, 'arguments');
    if (name) (test as JsonObject)[name] = (typedTests[index] as JsonObject)[name];
  });
  return value;
}

function nameIn(value: unknown, wanted: string): string | undefined {
  return isObject(value) ? Object.keys(value).find((name) => sameName(name, wanted)) : undefined;
}

function testsOf(file: JsonObject): unknown[] {
  const tests = file[nameIn(file, 'tests') ?? 'tests'];
  return Array.isArray(tests) ? tests : [];
}
