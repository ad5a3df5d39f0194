import { z } from 'zod';
import { allowedHostSchema, secretHostSchema } from '#contracts/allowed-hosts';
import { RESERVED_HEADER } from '#contracts/mcp/headers';
import { HEADER_NAME } from '#contracts/names';
import { grantKindSchema } from '#contracts/state';
import { SET_BY_SANDBOX } from './hosted-programs.js';

const MAX_VARIABLES = 100;
const MAX_VALUE_LENGTH = 16_384;

/** Unlike `text`, this trims nothing: a program gets its arguments and variables as they were given. */
export const exactText = z
  .string()
  .max(MAX_VALUE_LENGTH)
  .refine((value) => value.isWellFormed() && !value.includes('\0'), {
    error: 'must not hold NUL or half a surrogate pair',
  });

const unique = (items: string[]): string[] => [...new Set(items)];

const hostsOf = (host: z.ZodString): z.ZodArray<z.ZodString> => z.array(host).max(200).overwrite(unique);

const headerNameSchema = z
  .string()
  .max(128)
  .regex(HEADER_NAME, { error: "must be a header's name" })
  .refine((name) => !RESERVED_HEADER.test(name), { error: 'is no header for authentication' })
  .toLowerCase();

export const secretSchema = z
  .strictObject({
    value: exactText
      .min(1)
      .meta({ writeOnly: true })
      .describe('Never shown again. Without it, the stored one is kept'),
    hosts: hostsOf(secretHostSchema).describe(
      'The program gets a placeholder, which becomes the value toward these',
    ),
    headers: z
      .array(headerNameSchema)
      .max(32)
      .overwrite(unique)
      .describe('The only headers that it may go into. By default, Authorization'),
    expose: z.boolean().describe('The program holds the value itself'),
    grant: grantKindSchema.describe('With per_person it has no value here: each person enters their own'),
  })
  .partial()
  .superRefine(({ value = '', hosts = [], headers = [], expose, grant }, context) => {
    if (grant === 'per_person' && value)
      context.addIssue(
        'with the grant per_person, each person enters their own afterwards: leave the value out',
      );
    if (expose) {
      if (hosts.length + headers.length > 0)
        context.addIssue('an exposed secret has no hosts or headers: the program can send it anywhere');
    } else if (hosts.length === 0)
      context.addIssue(
        'give the "hosts" that it may be sent to, or "expose": true if the program must hold it',
      );
    else if (!/^([\x21-\x7e]([\x20-\x7e]*[\x21-\x7e])?)?$/.test(value))
      context.addIssue(
        'a value that goes into a header must be printable ASCII on one line, with no space at either end',
      );
  });

const variableSchema = z.union([exactText, secretSchema], {
  error: ({ errors }) => {
    // Of the two forms, the one that the value has the type of says what is wrong.
    const issue = errors.flat().find(({ code, path }) => code !== 'invalid_type' || path.length > 0);
    if (!issue) return 'must be text, { "value", "hosts" } or { "value", "expose": true }';
    return issue.path.length > 0 ? `${issue.path.join('.')} ${issue.message}` : issue.message;
  },
});

export const variableNameSchema = z
  .string()
  .max(128)
  .regex(/^(?!__proto__$)[A-Za-z_]\w*$/, {
    error: 'must be letters, digits and _, and not begin with a digit',
  })
  .refine((name) => !SET_BY_SANDBOX.test(name), { error: 'it is taken: the sandbox sets it itself' });

export const mountSchema = z.strictObject({
  path: exactText
    .max(4096)
    .startsWith('/', { error: 'must be an absolute path' })
    .refine((path) => !/(^|\/)\.\.?(\/|$)/.test(path), { error: 'must not hold "." or ".."' })
    .overwrite((path) => path.replace(/\/+/g, '/').replace(/(?<=.)\/$/, ''))
    .describe('A folder of the runner. The program sees it at the same path'),
  writable: z.boolean().optional(),
});

/** What a hosted server has in place of `url`, `auth` and `headers`. A change replaces each as a whole. */
export const programFields = {
  command: exactText.trim().min(1).max(4096).describe('Of a hosted server, such as npx or uvx'),
  args: z.array(exactText).max(200),
  env: z
    .record(variableNameSchema, variableSchema)
    .refine((env) => Object.keys(env).length <= MAX_VARIABLES, {
      error: `must have at most ${MAX_VARIABLES} variables`,
    })
    .describe(
      'Each is text, or a secret: { value, hosts, headers } or { value, expose: true }, with grant: "per_person" in place of value if each person has their own',
    ),
  allowedHosts: hostsOf(allowedHostSchema).describe(
    'All that the program can reach, each a host or host:port',
  ),
  mounts: z
    .array(mountSchema)
    .max(32)
    .refine((mounts) => new Set(mounts.map(({ path }) => path)).size === mounts.length, {
      error: 'must not have a path twice',
    }),
};

export const secretViewSchema = z.object({
  hosts: z.array(z.string()),
  headers: z.array(z.string()),
  expose: z.boolean(),
  grant: grantKindSchema.optional().describe('Only if it is per_person'),
});

export const programViewSchema = z.object({
  command: z.string().nullable().describe('Null unless the server is hosted'),
  args: z.array(z.string()),
  env: z
    .record(z.string(), z.union([z.string(), secretViewSchema]))
    .describe('Each is text, or a secret without its value: { hosts, headers, expose }'),
  allowedHosts: z.array(z.string()),
  mounts: z.array(z.object({ path: z.string(), writable: z.boolean() })),
  package: z.string().nullable().describe('What npx or uvx installs'),
  pinnedVersion: z.string().nullable().describe('Of that package, once it is installed'),
});

export const hostingSchema = z.object({
  refusal: z.string().nullable().describe('Why no server can be hosted now. Null if one can'),
  mountFolders: z.array(z.string()).describe('A mount must be one of these, or lie in one'),
});

export const logQuerySchema = z.strictObject({
  limit: z.coerce.number().int().min(1).max(10_000).default(500).describe('How many of the latest lines'),
});

export const serverLogSchema = z.object({
  lines: z
    .array(
      z.object({
        time: z.iso.datetime(),
        source: z.enum(['stderr', 'stdout', 'installer', 'runner']),
        text: z.string(),
      }),
    )
    .describe('Oldest first, with its secrets masked'),
  refusedHosts: z
    .array(
      z.object({
        host: z.string(),
        reason: z.string(),
        count: z.int(),
        lastRefusedAt: z.iso.datetime(),
        allowed: z.boolean().describe('Whether allowedHosts has it by now'),
      }),
    )
    .describe('Latest first'),
});

export type Hosting = z.infer<typeof hostingSchema>;
export type LogQuery = z.infer<typeof logQuerySchema>;
export type ServerLog = z.infer<typeof serverLogSchema>;
export type ProgramInput = Partial<z.infer<z.ZodObject<typeof programFields>>>;
export type SecretInput = z.infer<typeof secretSchema>;
export type SecretView = z.infer<typeof secretViewSchema>;
export type ProgramView = z.infer<typeof programViewSchema>;
