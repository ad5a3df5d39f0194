import { z } from 'zod';
import { type ProviderImport, providerImportSchema } from '#admin/provider.schema';
import { isObject } from '#contracts/json';
import { type ProviderDefinition, providerSchema } from '#contracts/provider';
import { text as apiText } from '#contracts/text.schema';
import { fields, flag, given, oneOf, optional, section, text } from './field.schema.js';

const api = providerImportSchema.shape;

/** A provider's definition has its own types, so it is kept as JSON text. */
const definition = text(apiText(2 ** 26))
  .transform((json, context) => {
    try {
      return JSON.parse(json) as unknown;
    } catch {
      return context.addIssue({
        code: 'custom',
        message: 'must have "openapi: FILE", or be the provider\'s definition as JSON text',
      });
    }
  })
  .pipe(providerSchema);

/** An object of the API in which this one field is a flag. */
const withFlag = <Value>(name: string, schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  optional(
    z.preprocess(
      (value) =>
        isObject(value) && name in value
          ? { ...value, [name]: flag.safeParse(value[name]).data ?? value[name] }
          : value,
      schema,
    ),
  );
const record = <Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value> | undefined> =>
  section(z.string(), value).transform((entries) =>
    entries?.size ? Object.fromEntries(entries) : undefined,
  );

const imported = fields({
  openapi: text(apiText(4096)).min(1),
  name: optional(text(given(api.name))),
  baseUrl: optional(given(api.baseUrl)),
  variables: record(text(given(api.variables).valueType)),
  hosts: optional(given(api.hosts)),
  scheme: optional(oneOf(given(api.scheme))),
  oauth: withFlag('pkce', given(api.oauth)),
  apiKey: withFlag('basic', given(api.apiKey)),
  risks: record(oneOf(given(api.risks).valueType)),
} satisfies Record<
  Exclude<keyof ProviderImport, 'id' | 'document' | 'url' | 'fresh' | 'dryRun'> | 'openapi',
  z.ZodType
>);

export type ImportEntry = z.output<typeof imported>;

export const providerEntrySchema = z.unknown().transform((value, context) => {
  const { data, error } = (isObject(value) ? imported : definition).safeParse(value);
  for (const { path, message } of error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
  return data as ImportEntry | ProviderDefinition;
});
