import { unescape } from 'node:querystring';
import { splitEndpoint, VARIABLE } from '#contracts/endpoint';
import { variableName } from '../tools/arguments.js';

/** What could end a segment or the path for a server that decodes it, once more or sooner. */
const DELIMITER = /[/?#;%]/;

const escaped = (text: string): string =>
  text.replace(/[^\w]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Whether a path has these texts in the places of some variables, however a server reads the others. */
export function hasFixedVariables(endpoint: string, path: string, fixed: Map<string, string>): boolean {
  const segmentsOf = (text: string): string[] => text.replace(/\/$/, '').split('/');
  const [templates, segments] = [segmentsOf(splitEndpoint(endpoint).path), segmentsOf(path)];
  const wide = templates.findIndex((template) => template.includes('{+'));
  if (wide >= 0)
    segments.splice(wide, 0, segments.splice(wide, segments.length - templates.length + 1).join('/'));
  if (segments.length !== templates.length) return false;

  const fixes = (template: string): boolean =>
    (template.match(VARIABLE) ?? []).some((variable) => fixed.has(variableName(variable)));
  return templates.slice(0, templates.findLastIndex(fixes) + 1).every((template, at) => {
    const separators = fixes(template) ? template.split(VARIABLE).slice(1, -1) : [];
    const pattern = template.split(/(\{[^}]*\})/).map((part, index) => {
      const text = index % 2 ? fixed.get(variableName(part)) : part;
      return text === undefined ? '(.+)' : escaped(text);
    });
    const [whole, ...free] = new RegExp(`^${pattern.join('')}$`, 's').exec(unescape(segments[at]!)) ?? [];
    const shifts = (value: string): boolean =>
      DELIMITER.test((at === wide ? value.replaceAll('/', '') : value).normalize('NFKC')) ||
      separators.some((separator) => value.includes(separator));
    return whole !== undefined && !free.some(shifts);
  });
}
