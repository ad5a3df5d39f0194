import { z } from 'zod';
import { isOwnSecret, useOf } from '#admin/hosted-programs';
import {
  exactText,
  mountSchema,
  programFields,
  secretSchema,
  type SecretInput,
  type SecretView,
  variableNameSchema,
} from '#admin/hosted.schema';
import { isObject } from '#contracts/json';
import { fields, flag, given, oneOf, optional, or, section, setOf, text } from './field.schema.js';

const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  or(z.array(item, { error: 'must be a list, as in [a, b]' }), [] as Item[]);

const secret = fields({
  hosts: optional(setOf(given(secretSchema.shape.hosts))),
  headers: optional(setOf(given(secretSchema.shape.headers))),
  expose: optional(flag),
  grant: optional(oneOf(given(secretSchema.shape.grant))),
  value: z.undefined({ error: 'secrets do not belong in this file; apply asks for them' }).optional(),
})
  .transform((use): SecretInput => use)
  .pipe(secretSchema)
  .transform((use): SecretView => ({ ...useOf(use), ...(isOwnSecret(use) && { grant: use.grant }) }));

/** A union would hide which field of a secret is wrong. */
const variable = z.unknown().transform((value, context): string | SecretView => {
  const { data, error } = (isObject(value) ? secret : text(exactText)).safeParse(value);
  for (const { path, message } of error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
  return data!;
});

const mount = z.preprocess(
  (written) => (typeof written === 'string' ? { path: written } : written),
  fields({ path: text(mountSchema.shape.path), writable: or(flag, false) }),
);

/** The fields of a hosted server. Its secrets are as the API shows them, which is without their values. */
export const programShape = {
  command: optional(text(programFields.command)),
  args: listOf(text(exactText)),
  env: section(variableNameSchema, variable).transform((variables) => Object.fromEntries(variables ?? [])),
  allowedHosts: or(setOf(programFields.allowedHosts), [] as string[]),
  mounts: listOf(mount),
};
