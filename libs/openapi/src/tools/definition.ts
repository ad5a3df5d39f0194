import { splitEndpoint } from '#contracts/endpoint';
import type { JsonObject } from '#contracts/json';
import type { Operation } from '#contracts/providers/operation';
import type { Risk } from '#contracts/state';
import { argumentsOf, BODY } from './arguments.js';
import { bodySchemaOf } from './body.js';

/** OpenAI refuses a longer description. */
const MAX_DESCRIPTION = 1024;

export function methodOf(endpoint: string, { method }: Operation): string {
  return method ?? splitEndpoint(endpoint).methods[0]!;
}

/** A plain object at the top, since several clients refuse anything else there. */
export function inputSchemaOf(endpoint: string, operation: Operation): JsonObject {
  const { body } = operation;
  const fields = argumentsOf(endpoint, operation).map(({ key, parameter }) => {
    const { name, schema, required, description = schema.description } = parameter;
    const renamed = key === name ? undefined : `The ${parameter.in} parameter ${name}.`;
    const text = [renamed, description].filter((each) => typeof each === 'string').join(' ');
    return { key, required, schema: text ? { ...schema, description: text } : schema };
  });
  if (body) fields.push({ key: BODY, required: body.required, schema: bodySchemaOf(body) });
  const required = fields.filter((field) => field.required).map(({ key }) => key);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(({ key, schema }) => [key, schema])),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

/** An endpoint as an MCP tool. */
export function definitionOf(name: string, endpoint: string, operation: Operation, risk: Risk): JsonObject {
  const { summary, description } = operation;
  const method = methodOf(endpoint, operation);
  const request = `${method} ${splitEndpoint(endpoint).path}`;
  const about = summary && !description?.startsWith(summary) ? [summary, description] : [description];
  const text = about.filter(Boolean).join('\n\n');
  const room = MAX_DESCRIPTION - request.length - 2;
  const shown = text.length > room ? `${text.slice(0, room - 1).toWellFormed()}…` : text;
  return {
    name,
    ...(summary && { title: summary }),
    description: shown ? `${shown}\n\n${request}` : request,
    inputSchema: inputSchemaOf(endpoint, operation),
    annotations: {
      readOnlyHint: risk === 'read',
      destructiveHint: risk === 'destructive',
      idempotentHint: risk === 'read' || method === 'PUT' || method === 'DELETE',
      openWorldHint: true,
    },
  };
}
