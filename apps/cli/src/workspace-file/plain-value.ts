import { type Document, type Scalar, visit } from 'yaml';
import { isObject, type JsonObject, objectOf, parseJson } from '#contracts/json';
import { sameName } from '#policy/spelling';

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/**
 * The document with text in place of each number and flag, so that YAML's guesses change nothing. The arguments of tests and
 * shapes are the exception, since a condition tells 5 from "5": they keep their types, and their numbers every digit.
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
  const typed = argumentPlacesOf(read());
  for (const node of guessed) node.value = node.source;
  const value = read();
  argumentPlacesOf(value).forEach(([holder, name], index) => (holder[name] = typed[index]![0][name]));
  return value;
}

function nameIn(value: unknown, wanted: string): string | undefined {
  return isObject(value) ? Object.keys(value).find((name) => sameName(name, wanted)) : undefined;
}

function entriesIn(value: unknown, section: string): unknown[] {
  const entries = objectOf(value)[nameIn(value, section) ?? section];
  return Array.isArray(entries) ? entries : Object.values(objectOf(entries));
}

function argumentPlacesOf(file: JsonObject): [holder: JsonObject, name: string][] {
  const placesIn = (holders: unknown[], field: string): [JsonObject, string][] =>
    holders.flatMap((holder): [JsonObject, string][] => {
      const name = nameIn(holder, field);
      return name ? [[holder as JsonObject, name]] : [];
    });
  const connections = [...entriesIn(file, 'servers'), ...entriesIn(file, 'accounts')];
  return [
    ...placesIn(entriesIn(file, 'tests'), 'arguments'),
    ...placesIn(
      connections.flatMap((each) => entriesIn(each, 'shapes')),
      'fixedArguments',
    ),
  ];
}
