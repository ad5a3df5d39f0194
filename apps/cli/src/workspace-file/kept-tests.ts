import { isMap, type Node, parseDocument } from 'yaml';
import { sameName } from '#policy/spelling';

/** The section `tests` of a YAML file, as it is written. The workspace does not store it, so an export over the file would lose it. */
export function testsTextOf(text: string): string {
  const { contents } = parseDocument(text);
  const pair = isMap(contents) && contents.items.find(({ key }) => sameName(String(key), 'tests'));
  if (!pair || !pair.value) return '';
  return `${text.slice((pair.key as Node).range![0], pair.value.range[1]).trimEnd()}\n`;
}
