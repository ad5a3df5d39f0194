import type { JSONWebKeySet } from 'jose';
import { z } from 'zod';
import type { RotatedKey } from '../../signing-keys.js';
import { returning } from '../operation.js';
import { nothing, SECOND } from './common.js';

/** About the keys that a service signs with. None of them leaves its service. */
export const signingOperations = {
  'executor.identityKeys': returning<JSONWebKeySet>()({
    callers: ['mcp-edge'],
    input: nothing,
    deadlineMs: 3 * SECOND,
  }),
  /** A statement in Toolgate's own name, for the server at this URL. It can name no caller. */
  'executor.ownStatement': returning<{ statement: string }>()({
    callers: ['discovery'],
    input: z.object({ connectionId: z.uuid(), audience: z.string() }),
    deadlineMs: 10 * SECOND,
  }),
  'executor.rotateIdentityKey': returning<RotatedKey>()({
    callers: ['registry'],
    input: z.object({ dropOld: z.boolean() }),
    deadlineMs: 20 * SECOND,
    hasEffects: true,
  }),
  'audit.rotateKey': returning<RotatedKey>()({
    callers: ['registry'],
    input: nothing,
    deadlineMs: 20 * SECOND,
    hasEffects: true,
  }),
};
