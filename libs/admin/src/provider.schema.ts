import { z } from 'zod';
import { providerFieldsSchema } from '#contracts/provider';

const { id, name, description, hosts, tenant, coverage, oauth, apiKey, scheme } = providerFieldsSchema.shape;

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
    .describe('Composio can connect any provider that it knows'),
  apiKeyHint: z.string().optional(),
  endpointCount: z.int(),
});

export const providerImportSchema = z.strictObject({
  id,
  document: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .describe('OpenAPI 3 or Swagger 2: JSON, or its text in JSON or YAML'),
  name: name.optional(),
  hosts: hosts.optional().describe('In place of those that the document names'),
  scheme: scheme.unwrap().optional().describe("That of the document's server, or https, unless given"),
  oauth,
  apiKey,
  dryRun: z.boolean().optional().describe('Gives the definition without saving it'),
});

export const importedProviderSchema = z.object({
  provider: providerFieldsSchema,
  skipped: z.array(z.object({ endpoint: z.string(), reason: z.string() })).describe('These stay unmapped'),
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

export type RemoveQuery = z.infer<typeof removeQuerySchema>;
export type ProviderAccount = z.infer<typeof providerAccountSchema>;
export type ReplaceQuery = z.infer<typeof replaceQuerySchema>;
export type ProviderSummary = z.infer<typeof providerSummarySchema>;
export type ProviderImport = z.infer<typeof providerImportSchema>;
export type ImportedProvider = z.infer<typeof importedProviderSchema>;
