import { splitEndpoint, VARIABLE } from '#contracts/endpoint';
import type { JsonObject } from '#contracts/json';
import { type Argument, badArgument, variableName } from './arguments.js';
import { expand, percentEncode } from './styles.js';

/** An endpoint's path with its variables filled in. Only a `{+variable}` can be more than one segment. */
export function pathOf(endpoint: string, all: Argument[], args: JsonObject): string {
  return splitEndpoint(endpoint).path.replace(VARIABLE, (variable) => {
    const name = variableName(variable);
    const { key, parameter } = all.find(({ parameter: each }) => each.in === 'path' && each.name === name)!;
    const segment = (text: string): string => {
      if (/[\\\p{Cc}]/u.test(text)) throw badArgument(key, 'cannot have a backslash or a control character');
      if (/(^|\/) *\.\.? *([/;?#]|$)/.test(text))
        throw badArgument(key, 'cannot have "." or ".." as a segment');
      // Servers trim these, and would be left with the path of the collection.
      if (/^[\s./]*(;|$)/.test(text)) throw badArgument(key, 'cannot be empty, or have an empty segment');
      return percentEncode(text);
    };
    const encode = variable[1] === '+' ? (text: string) => text.split('/').map(segment).join('/') : segment;
    const text = expand({ ...parameter, key, value: args[key] }, encode);
    if (text === '' || text === '.') throw badArgument(key, 'cannot be empty');
    return text;
  });
}
