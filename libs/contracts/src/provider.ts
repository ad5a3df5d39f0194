import { z } from 'zod';
import { faultOfEndpoint, faultOfTemplate, isGraphqlEndpoint, shapeOf, splitEndpoint } from './endpoint.js';
import { labelListSchema } from './marks.js';
import { HEADER_NAME, slugSchema } from './names.js';
import { faultOfOperation, faultOfTool } from './providers/operation-faults.js';
import { operationSchema } from './providers/operation.js';

/** Stands for the host, or the name in a sign-in URL's path, that is given when an account is added. */
export const TENANT = '{tenant}';
export const UNMAPPED = 'unmapped';
const HOST = /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[1-9]\d{0,4})?$/;
const TENANT_NAME = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;
export const MAX_ENDPOINTS = 10_000;

const line = (max: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1)
    .max(max)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, { error: 'must be text on one line' });
const checked = (faultOf: (text: string) => string | undefined): z.ZodString =>
  line(600).superRefine((text, context) => {
    const fault = faultOf(text);
    if (fault) context.addIssue(fault);
  });
const headerName = z.string().trim().toLowerCase().max(128).regex(HEADER_NAME);
const oauthUrl = line(2048).refine(
  (url) =>
    /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1)[:/])/.test(url) && URL.canParse(url.replace(TENANT, 'x')),
  { error: 'must be an https URL' },
);

const oauthSchema = z.strictObject({
  authorizationUrl: oauthUrl,
  tokenUrl: oauthUrl,
  revocationUrl: oauthUrl.optional().describe('Only if it follows RFC 7009'),
  issuer: oauthUrl.optional().describe('If given, an "iss" in the answer must equal it'),
  scopes: z.array(line(200)).max(200).default([]).describe("Asked for by default, in the vendor's spelling"),
  scopeSeparator: z.enum([' ', ',']).default(' '),
  authorizationParams: z.record(line(64), line(200)).default({}),
  pkce: z.boolean().default(true),
  clientAuth: z.enum(['body', 'basic']).default('body'),
  tokenRequest: z.enum(['form', 'json']).default('form'),
});

const apiKeySchema = z.strictObject({
  header: headerName.default('authorization'),
  format: line(200).includes('{key}').default('Bearer {key}'),
  basic: z.boolean().default(false).describe('The formatted key is "user:password" of HTTP Basic'),
  hint: line(200).optional().describe('What a person is to enter'),
});

const words = z.array(line(100)).max(50).default([]);
const errorsSchema = z.strictObject({
  fields: z.array(line(100)).max(5).default(['error']).describe('Where a JSON answer has its word, as "a/b"'),
  grant: words.describe('The account must be connected again'),
  client: words.describe("The app's id or secret is wrong"),
  okField: line(100).optional().describe('False in an answer that reports a failure with the status 200'),
  checkPath: line(200)
    .regex(/^\/[\w./-]*$/, { error: 'must be a path' })
    .optional()
    .describe('A POST to it has no effect, and shows whether the token is good'),
});

const scopeName = line(100).regex(/^[\w.:/-]+$/, { error: 'use letters, digits and _ . : / -' });

const endpointSchema = z.strictObject({
  scope: scopeName,
  name: line(200).optional().describe('The id of its operation'),
});

/** Without the checks that relate one field to another. */
export const providerFieldsSchema = z.strictObject({
  id: slugSchema,
  name: line(100),
  description: line(300).optional(),
  sources: z
    .array(z.strictObject({ url: z.url({ protocol: /^https?$/ }), facts: line(300) }))
    .max(20)
    .default([]),
  coverage: z
    .enum(['generated', 'main', 'common'])
    .optional()
    .describe('From a machine-readable description; the main API from documentation; common endpoints'),
  scheme: z.enum(['https', 'http']).default('https'),
  hosts: z
    .array(
      line(260)
        .toLowerCase()
        .refine((host) => host === TENANT || (HOST.test(host) && URL.canParse(`https://${host}`)), {
          error: 'give an exact host, without scheme, path or wildcard',
        }),
    )
    .min(1)
    .max(20)
    .describe('The first is the default'),
  tenant: z
    .strictObject({
      suffixes: z
        .array(z.string().regex(/^(\.[a-z0-9-]+){2,}$/))
        .min(1)
        .optional()
        .describe('If the tenant is a host'),
      default: z
        .string()
        .regex(TENANT_NAME)
        .optional()
        .describe('If it is a name in the path of the OAuth URLs'),
      example: line(260),
    })
    .optional(),
  oauth: oauthSchema.optional(),
  apiKey: apiKeySchema.optional(),
  errors: errorsSchema.optional().describe("The provider's own words for a dead grant or client"),
  headers: z.record(headerName, line(200)).default({}).describe('Sent unless the caller sets them'),
  linkFields: z
    .array(line(100))
    .max(20)
    .default([])
    .describe('Fields of JSON answers, as "a/b", whose URLs a client follows'),
  base64Fields: z
    .array(line(100))
    .max(20)
    .default([])
    .describe('Fields of JSON requests, as "a/b", that an approver is also shown decoded'),
  aliases: z
    .record(checked(faultOfTemplate), checked(faultOfTemplate))
    .default({})
    .describe('Another spelling of the beginning of a path, and the spelling in the map'),
  graphql: z.array(checked(faultOfTemplate)).max(20).default([]).describe('Paths that take GraphQL'),
  batch: z
    .array(checked(faultOfTemplate))
    .max(50)
    .default([])
    .describe('Paths that run other requests of any kind'),
  escalations: z
    .array(z.strictObject({ path: checked(faultOfTemplate), word: line(100), scope: scopeName }))
    .max(50)
    .default([])
    .describe('A write to the path falls under the scope too, if it has the word or its body cannot be read'),
  scopes: z.record(
    scopeName,
    z.strictObject({
      risk: z.enum(['read', 'write', 'destructive']),
      labels: labelListSchema.optional().describe('Such as untrusted, private and outbound'),
      description: line(300).optional(),
    }),
  ),
  endpoints: z.record(z.string(), endpointSchema),
});

/** A provider as admins give and get it: with the operations that make its endpoints tools. */
export const definitionFieldsSchema = providerFieldsSchema.extend({
  endpoints: z.record(z.string(), endpointSchema.extend({ operation: operationSchema.optional() })),
});

export const providerSchema = definitionFieldsSchema.superRefine((provider, context) => {
  for (const [path, message] of faultsOf(provider)) context.addIssue({ code: 'custom', path, message });
});

export type Provider = z.infer<typeof providerFieldsSchema>;
export type ProviderDefinition = z.infer<typeof definitionFieldsSchema>;

/** The tenant as it is stored, or what is wrong with it. People paste the address of their site as the browser shows it. */
export function readTenant(
  { tenant, name }: Provider,
  given?: string | null,
): { tenant: string | null; fault?: undefined } | { tenant?: undefined; fault: string } {
  if (!tenant) return given ? { fault: `${name} has the same hosts for everybody` } : { tenant: null };
  const { suffixes, example } = tenant;
  if (!suffixes) {
    const own = given?.trim().toLowerCase() || null;
    if (!own || TENANT_NAME.test(own)) return { tenant: own };
    return { fault: `give the id or the domain of your tenant at ${name}, such as ${example}` };
  }
  const url = URL.parse(/^https?:\/\//i.test(given ?? '') ? given! : `https://${given ?? ''}`);
  if (url && !url.username && HOST.test(url.host) && suffixes.some((suffix) => url.host.endsWith(suffix)))
    return { tenant: url.host };
  return { fault: `give your host at ${name}, such as ${example}. It must end in ${suffixes.join(' or ')}` };
}

export function* faultsOf(provider: ProviderDefinition): Generator<[path: string[], message: string]> {
  const { hosts, tenant, oauth, scopes, endpoints, graphql, aliases } = provider;
  if (JSON.stringify([hosts, oauth]).includes(TENANT) !== (tenant !== undefined))
    yield [['tenant'], `it must be given exactly if a host or URL has ${TENANT}`];
  if (tenant && !tenant.suffixes === !tenant.default) yield [['tenant'], 'give either suffixes or default'];
  const { authorizationUrl, tokenUrl, revocationUrl } = oauth ?? {};
  const destinations = [authorizationUrl, tokenUrl, revocationUrl].map((url) => url?.split('/')[2]);
  if (tenant?.default && [...hosts, ...destinations].some((host) => host?.includes(TENANT)))
    yield [['tenant'], `${TENANT} in a host needs suffixes`];
  if (Object.keys(aliases).length > 10) yield [['aliases'], 'give at most 10'];
  for (const { scope } of provider.escalations)
    if (!Object.hasOwn(scopes, scope)) yield [['escalations'], `the scope "${scope}" is not in scopes`];
  for (const name of Object.keys(scopes))
    if (/^(read|write|destructive|unmapped)$|^(risk|scope):/i.test(name))
      yield [['scopes', name], 'a rule could not tell this name from a risk class or from "unmapped"'];
  if (Object.keys(endpoints).length > MAX_ENDPOINTS)
    return yield [['endpoints'], `give at most ${MAX_ENDPOINTS}`];

  const shapes = new Map<string, string>();
  const ids = new Set<string | undefined>();
  for (const [key, { scope, name, operation }] of Object.entries(endpoints)) {
    const fault = key.length > 600 ? 'it is longer than 600 characters' : faultOfEndpoint(key);
    if (fault) yield [['endpoints', key], fault];
    if (operation) {
      const misfit = faultOfTool(name, ids) ?? faultOfOperation(key, operation);
      if (misfit) yield [['endpoints', key], misfit];
      ids.add(name);
    }
    if (!Object.hasOwn(scopes, scope)) yield [['endpoints', key], `the scope "${scope}" is not in scopes`];
    if (isGraphqlEndpoint(key) && graphql.length === 0) yield [['endpoints', key], 'no path is in graphql'];
    const { methods, path } = splitEndpoint(key);
    for (const shape of methods.map((method) => `${method} ${shapeOf(path)}`)) {
      if (shapes.has(shape)) yield [['endpoints', key], `it matches the same as "${shapes.get(shape)}"`];
      shapes.set(shape, key);
    }
  }
}
