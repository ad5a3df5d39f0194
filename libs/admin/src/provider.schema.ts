import { z } from 'zod';
import { definitionFieldsSchema, providerFieldsSchema } from '#contracts/provider';

const { id, name, description, hosts, tenant, coverage, oauth, apiKey, scheme } = providerFieldsSchema.shape;

const providerSourceSchema = z.object({
  url: z
    .string()
    .nullable()
    .describe('With "***" in place of what may be a secret. Null if a document was sent'),
  settings: z.record(z.string(), z.unknown()).describe('The fields of the import, which the next one keeps'),
  edited: z.boolean().describe('It has been replaced since'),
});
const risk = providerFieldsSchema.shape.scopes.valueType.shape.risk;
const httpUrl = z.url({ protocol: /^https?$/ }).max(2048);

export const providerSummarySchema = z.object({
  id,
  name,
  description,
  hosts,
  tenant,
  coverage,
  custom: z.boolean().describe("The workspace's own"),
  authTypes: z
    .array(z.enum(['oauth', 'api_key']))
    .describe(
      "Composio can connect any provider that it knows, and an account of the workspace's own may have none",
    ),
  apiKeyHint: z.string().optional(),
  endpointCount: z.int(),
  operationCount: z.int().optional().describe("Of the workspace's own"),
  pendingChanges: z.int().optional().describe("Of the workspace's own: how many wait to be accepted"),
  source: providerSourceSchema.optional().describe('If it was imported'),
});

export const providerImportSchema = z.strictObject({
  id: id.optional().describe("Made from the document's title unless given. To import again, give it"),
  document: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .optional()
    .describe('OpenAPI 3 or Swagger 2: JSON, or its text in JSON or YAML'),
  url: httpUrl.optional().describe('Where to fetch the document, in place of `document`'),
  name: name.optional(),
  hosts: hosts.optional().describe('In place of those that the document names'),
  scheme: scheme.unwrap().optional().describe("That of the document's server, or https, unless given"),
  baseUrl: httpUrl.optional().describe("In place of the document's server, with its base path"),
  variables: z
    .record(z.string().max(200), z.string().max(600))
    .optional()
    .describe("Values for the variables in the document's server URL"),
  oauth,
  apiKey,
  risks: z
    .record(z.string().max(200), risk)
    .optional()
    .describe('Risk classes by the id of the operation, in place of those that the import would give'),
  fresh: z.boolean().optional().describe('Keeps no setting, class or edit from earlier imports of this id'),
  dryRun: z.boolean().optional().describe('Gives the definition without saving it'),
});

const changeSide = z
  .record(z.string(), z.unknown())
  .nullable()
  .describe("Its endpoint, name, scope, risk and operation; or the provider's own fields");

export const providerChangeSchema = z.object({
  id: z.string(),
  name: z.string().describe('The id of the operation, or "(provider)" for the provider\'s own fields'),
  change: z.enum(['added', 'changed', 'removed']),
  accepted: changeSide,
  proposed: changeSide,
  diff: z.array(
    z.object({ path: z.string(), before: z.unknown().optional(), after: z.unknown().optional() }),
  ),
});

const importedProviderSchema = z.object({
  provider: definitionFieldsSchema,
  operations: z.array(
    z.object({
      id: z.string(),
      endpoint: z.string(),
      scope: z.string(),
      risk,
      tags: z.array(z.string()),
      summary: z.string().optional(),
      why: z.string().optional().describe('If its class is not that of its method'),
    }),
  ),
  skipped: z.array(z.object({ endpoint: z.string(), reason: z.string() })).describe('These get no tool'),
  notes: z.array(z.string()).describe('What was assumed, cut or dropped'),
});

export const importResultSchema = importedProviderSchema.extend({
  exists: z.boolean().describe('There already was a provider with this id'),
  changes: z.array(providerChangeSchema).describe('How the document differs from that provider'),
  held: z.boolean().describe('The provider has accounts, so the changes wait until an admin accepts them'),
  upToDate: z.boolean().describe('This very import has been made before, so it changes nothing'),
});

export const definitionQuerySchema = z.strictObject({
  operations: z
    .enum(['true', 'false'])
    .optional()
    .describe('With false, the answer leaves the operations out'),
});

export const replaceQuerySchema = z.strictObject({
  force: z
    .enum(['true', 'false'])
    .optional()
    .describe('Replace it although an account would then permit more'),
});

export const removeQuerySchema = z.strictObject({
  force: z.enum(['true', 'false']).optional().describe("Remove people's personal accounts of it too"),
});

export const providerAccountSchema = z.object({
  label: z.string(),
  owner: z.string().nullable().describe('The address of the person whose personal account it is'),
});

export type DefinitionQuery = z.infer<typeof definitionQuerySchema>;
export type ImportResult = z.infer<typeof importResultSchema>;
export type ProviderChangeView = z.infer<typeof providerChangeSchema>;
export type ProviderSource = z.infer<typeof providerSourceSchema>;
export type RemoveQuery = z.infer<typeof removeQuerySchema>;
export type ProviderAccount = z.infer<typeof providerAccountSchema>;
export type ReplaceQuery = z.infer<typeof replaceQuerySchema>;
export type ProviderSummary = z.infer<typeof providerSummarySchema>;
export type ProviderImport = z.infer<typeof providerImportSchema>;
export type ImportedProvider = z.infer<typeof importedProviderSchema>;
