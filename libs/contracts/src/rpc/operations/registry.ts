import type { JSONWebKeySet } from 'jose';
import { z } from 'zod';
import { authoringSchema } from '../../built-in.js';
import type { JsonObject } from '../../json.js';
import { type HandedToken, idJagTargetSchema, subjectTokenTypeSchema } from '../../token-exchange.js';
import { returning } from '../operation.js';
import { type Bytes, nothing, SECOND } from './common.js';

const person = z.object({ workspace: z.string(), memberId: z.uuid() });

/** What the registry answers. */
export const registryOperations = {
  /** The body is the whole state, as a `StateChange`. */
  'registry.snapshot': returning<Bytes>()({
    callers: ['executor', 'discovery'],
    input: nothing,
    deadlineMs: 60 * SECOND,
  }),
  /** The body is the accepted `Operations` of a workspace's own provider. It fails if the digest is no longer theirs. */
  'registry.operations': returning<Bytes>()({
    callers: ['executor'],
    input: z.object({ workspace: z.string(), providerId: z.uuid(), digest: z.string() }),
    deadlineMs: 30 * SECOND,
  }),
  /** `fresh` has them read from Vault, for a token whose key another replica may just have made. */
  'registry.tokenKeys': returning<JSONWebKeySet>()({
    callers: ['mcp-edge'],
    input: z.object({ fresh: z.boolean().optional() }),
    deadlineMs: 10 * SECOND,
  }),
  /** The id of the client that single sign-on uses, if it is set up. */
  'registry.ssoClient': returning<{ clientId?: string }>()({
    callers: ['executor'],
    input: nothing,
    deadlineMs: 10 * SECOND,
  }),
  /** A person's token from single sign-on, if it may be sent to this token endpoint. */
  'registry.signOnToken': returning<HandedToken>()({
    callers: ['executor'],
    input: person.extend({ type: subjectTokenTypeSchema, endpoint: z.url() }),
    deadlineMs: 30 * SECOND,
  }),
  /** An ID-JAG that the client of single sign-on obtains, for a forwarded ID token or else the person's own. */
  'registry.idJag': returning<HandedToken>()({
    callers: ['executor'],
    input: person.extend({ target: idJagTargetSchema, userToken: z.string().optional() }),
    deadlineMs: 30 * SECOND,
  }),
  /** When keys were last used, as pairs of an id and a time in milliseconds. */
  'registry.keysUsed': returning<void>()({
    callers: ['executor'],
    input: z.object({ uses: z.array(z.tuple([z.string(), z.number()])) }),
    deadlineMs: 2 * SECOND,
  }),
  /** Does the work of an authoring tool, once policy has let it run. */
  'registry.author': returning<JsonObject>()({
    callers: ['executor'],
    input: authoringSchema,
    deadlineMs: 60 * SECOND,
    hasEffects: true,
  }),
};
