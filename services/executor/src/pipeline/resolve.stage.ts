import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { checkParams } from '#contracts/mcp/params';
import { labelOfExposedName } from '#contracts/names';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { McpTarget } from '#policy/target';
import { Backends } from '../backends/backends.js';
import type { AuditEntry } from '../calls/audit-entry.js';
import type { CallContext } from '../calls/call-context.js';
import { type Call, type CallRequest, PLAIN_CLIENT } from '../calls/call.js';
import { unknownName } from '../calls/refusal.js';
import { AppRouter } from '../catalogues/app-router.js';
import type { IndexedCatalogue } from '../catalogues/indexed-catalogue.js';
import type { Item } from '../catalogues/item.js';
import { ResourceRouter } from '../catalogues/resource-router.js';
import { ArgumentInspector } from './argument-inspector.js';
import type { DecidingStage } from './stage.js';

/** What a request names, and how to put another name in its place. */
interface Reference extends McpTarget {
  renamed(name: string): JsonObject;
}

/** Finds the connection and the upstream's own name for what a request names. It is a look-up, never a guess. */
@Injectable()
export class ResolveStage implements DecidingStage<CallRequest, Call> {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
    private readonly resources: ResourceRouter,
    private readonly apps: AppRouter,
    private readonly inspector: ArgumentInspector,
  ) {}

  /** A call that is refused here comes to no inspection, and its record has its path or URI all the same. */
  async run(request: CallRequest, { audit }: Pick<CallContext, 'audit'>): Promise<Call> {
    try {
      return await this.resolve(request, audit);
    } catch (error) {
      await this.inspector.maskRecord(request.caller, audit);
      throw error;
    }
  }

  private async resolve(request: CallRequest, audit: AuditEntry): Promise<Call> {
    const { caller, source } = request;
    const reference = referenceOf(request);
    audit.setTool(reference.name);
    checkParams(request.method, request.params);
    if (request.params.arguments !== undefined && !isObject(request.params.arguments))
      throw new ToolgateError('invalid_request', 'params.arguments must be an object.');

    // With a label of its own, a request uses the upstream's own names.
    let ownLabel = source.kind === 'stored' ? source.stored.connection : request.serverLabel;
    if (ownLabel === undefined && reference.kind === 'tool' && mayBeFromApp(request, reference))
      ownLabel = await this.apps.route(caller, reference.name);
    const hasOwnNames = ownLabel !== undefined;
    const naming = !hasOwnNames ? 'exposed' : source.kind === 'mcp' && request.serverLabel ? 'shown' : 'own';
    const routed =
      reference.kind === 'resource' && !hasOwnNames
        ? await this.resources.route(caller, reference.name)
        : undefined;
    const label = ownLabel ?? routed?.label ?? labelOfExposedName(reference.name);
    const connection = label === undefined ? undefined : caller.connection(label);
    const { revision } = this.state.index;
    // A stored call's label may since have gone to another connection.
    if (!connection || (source.kind === 'stored' && source.stored.connectionId !== connection.id))
      throw unknown(request, reference);

    const backend = this.backends.of(connection);
    const nameIn = (catalogue?: IndexedCatalogue): string =>
      routed?.uri ?? itemOf(catalogue, reference, naming)?.target.name ?? reference.name;
    audit.setTool(nameIn(backend.catalogues.peek(connection, caller)), connection);
    if (!caller.reaches(connection) || !backend.accepts(request, reference))
      throw unknown(request, reference);

    const wanted = { name: reference.name, hasOwnNames };
    const catalogue = await backend.catalogues.require(connection, caller, wanted).catch((error: unknown) => {
      audit.setDecision(undefined);
      throw error;
    });
    const item = itemOf(catalogue, reference, naming);
    const name = nameIn(catalogue);
    audit.setTool(name, connection);
    if (!item && reference.kind !== 'resource') throw unknownName(reference);

    const isCompletion = reference.kind === 'resource' && request.method === 'completion/complete';
    const template = isCompletion ? catalogue.items.resourceTemplates.get(name) : undefined;
    const { task, ...params } = reference.renamed(name);
    const call = {
      ...request,
      params,
      connection,
      revision,
      catalogue: catalogue.head,
      item,
      calledAs: reference.name,
      target: template?.target ?? { kind: reference.kind, name },
      isQualified: reference.kind === 'resource' && name !== reference.name,
      isPersonal: connection.ownerId !== null,
      takesRules: true,
      asksForTask: isObject(task),
      detail: undefined,
    };
    return backend.resolve(call, audit);
  }
}

/** A model or a platform that leaves out the label may mean any server that has a tool of that name. */
function mayBeFromApp({ caller, client, source }: CallRequest, { name }: Reference): boolean {
  if (source.kind !== 'mcp' || source.isWrapped || client === PLAIN_CLIENT) return false;
  const label = labelOfExposedName(name);
  return label === undefined || caller.connection(label) === undefined;
}

function unknown({ source, serverLabel }: CallRequest, reference: Reference): ToolgateError {
  return source.kind === 'proxy'
    ? new ToolgateError('unknown_name', `This key reaches no account "${serverLabel}".`)
    : unknownName(reference);
}

/** A stored call and an app use the upstream's own names. A renamed tool still answers to its old name, with its shape. */
function itemOf(
  catalogue: IndexedCatalogue | undefined,
  { kind, name }: McpTarget,
  naming: 'own' | 'shown' | 'exposed',
): Item | undefined {
  if (!catalogue || kind === 'resource') return undefined;
  if (kind === 'prompt')
    return (naming === 'exposed' ? catalogue.exposed : catalogue.items).prompts.get(name);
  const { items, exposed, renamed, unshaped } = catalogue;
  const shown = naming === 'exposed' ? exposed.tools.get(name) : naming === 'shown' && renamed.get(name);
  const former =
    shown ||
    (naming === 'exposed' ? (unshaped ?? catalogue).exposed : (unshaped ?? catalogue).items).tools.get(name);
  return shown || (former && items.tools.get(former.target.name));
}

function referenceOf({ method, params }: CallRequest): Reference {
  const isCompletion = method === 'completion/complete';
  const fields = isCompletion ? objectOf(params.ref) : params;
  const isResource = isCompletion ? fields.type !== 'ref/prompt' : method.startsWith('resources/');
  const field = isResource ? 'uri' : 'name';
  const name = fields[field];
  if (typeof name !== 'string') {
    throw new ToolgateError(
      'invalid_request',
      `params.${isCompletion ? 'ref.' : ''}${field} must be a string.`,
    );
  }
  return {
    kind: isResource ? 'resource' : isCompletion || method === 'prompts/get' ? 'prompt' : 'tool',
    name,
    renamed: (own) =>
      isCompletion ? { ...params, ref: { ...fields, [field]: own } } : { ...params, [field]: own },
  };
}
