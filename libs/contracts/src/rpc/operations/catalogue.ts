import { z } from 'zod';
import {
  type CatalogueAnswer,
  catalogueReadSchema,
  catalogueRefSchema,
  connectionRefSchema,
  type DiscoveredHealth,
  maxBytesSchema,
  type TooLarge,
} from '../../catalogue.js';
import { returning } from '../operation.js';
import { type Bytes, DISCOVERY_MS, inWorkspace, nothing, SECOND } from './common.js';

/** Catalogues. */
export const catalogueOperations = {
  'discovery.readCatalogue': returning<CatalogueAnswer | TooLarge>()({
    callers: ['executor', 'registry'],
    input: catalogueReadSchema,
    deadlineMs: DISCOVERY_MS,
  }),
  /** The digest of every shared catalogue, by connection id. */
  'discovery.listDigests': returning<Record<string, string>>()({
    callers: ['executor', 'registry'],
    input: nothing,
    deadlineMs: 30 * SECOND,
  }),
  /** The body is a list of `DefinitionChange`, with every digit of their numbers. */
  'discovery.listChanges': returning<Bytes | TooLarge>()({
    callers: ['registry'],
    input: connectionRefSchema.extend({ maxBytes: maxBytesSchema }),
    deadlineMs: 30 * SECOND,
  }),
  'discovery.acceptChanges': returning<void>()({
    callers: ['registry'],
    input: connectionRefSchema.extend({ ids: z.array(z.string()) }),
    deadlineMs: 30 * SECOND,
    hasEffects: true,
  }),
  'discovery.discover': returning<void>()({
    callers: ['registry'],
    input: catalogueRefSchema.extend({ userToken: z.string().optional() }),
    deadlineMs: DISCOVERY_MS,
  }),
  /** The body is what the URL gives: an API's description, or a part of it. `url` is where redirects have led. */
  'discovery.fetchDocument': returning<Bytes & { url: string }>()({
    callers: ['registry'],
    input: inWorkspace.extend({ url: z.url({ protocol: /^https?$/ }), maxBytes: z.int().min(0) }),
    deadlineMs: 40 * SECOND,
  }),
  'discovery.health': returning<Record<string, DiscoveredHealth>>()({
    callers: ['registry'],
    input: inWorkspace.extend({ connectionIds: z.array(z.string()) }),
    deadlineMs: 2 * SECOND,
  }),
};
