import { splitEndpoint, VARIABLE } from '#contracts/endpoint';
import { ToolgateError } from '#contracts/errors';
import { HEADER_NAME } from '#contracts/names';
import type { Operation, OperationParameter } from '#contracts/providers/operation';

export const BODY = 'body';

/** Some clients refuse a whole list of tools over one other key. */
const KEY = /^[a-zA-Z0-9_.-]{1,64}$/;
const PLACES = ['path', 'query', 'header'];
/** These follow from the body and the account. */
const NO_PARAMETER = /^(content-(type|length|encoding)|authorization)$/i;

export interface Argument {
  /** In the tool's arguments. */
  key: string;
  parameter: OperationParameter;
}

/**
 * The arguments of an endpoint's tool, but for `body`. Each has its parameter's name, unless a client would refuse that
 * (`$top` becomes `top`) or it is taken (`id` in the query becomes `query_id`).
 */
export function argumentsOf(endpoint: string, operation: Operation): Argument[] {
  const parameters = parametersOf(endpoint, operation);
  const taken = new Set(['__proto__', ...(operation.body ? [BODY] : [])]);
  const take = (key: string): boolean => KEY.test(key) && !taken.has(key) && Boolean(taken.add(key));
  const hasOwnName = parameters.map(({ name }) => take(name));
  return parameters.map((parameter, at) => {
    if (hasOwnName[at]) return { key: parameter.name, parameter };
    const plain = (parameter.name.match(/[\w.-]+/g) ?? []).join('_').slice(0, 52);
    const placed = `${parameter.in}_${plain}`;
    let key = [plain, placed].find(take);
    for (let count = 2; !key; count++) key = [`${placed}_${count}`].find(take);
    return { key, parameter };
  });
}

export function variableName(variable: string): string {
  return variable.replace(/[{+}]/g, '');
}

/** The path decides which variables there are, whatever the operation says of them. */
function parametersOf(endpoint: string, { parameters = [] }: Operation): OperationParameter[] {
  const variables = new Set(splitEndpoint(endpoint).path.match(VARIABLE)?.map(variableName));
  const inPath = [...variables].map((name): OperationParameter => ({
    name,
    in: 'path',
    schema: { type: 'string' },
    ...parameters.find((each) => each.in === 'path' && each.name === name),
    required: true,
  }));
  const others = parameters.filter(({ name, in: place }) =>
    place === 'header' ? HEADER_NAME.test(name) && !NO_PARAMETER.test(name) : place === 'query',
  );
  return [...inPath, ...others].sort((one, other) => PLACES.indexOf(one.in) - PLACES.indexOf(other.in));
}

export function badArgument(key: string, fault: string): ToolgateError {
  const name = JSON.stringify(key.slice(0, 200));
  return new ToolgateError('invalid_arguments', `The arguments do not fit: ${name} ${fault}.`);
}
