import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EditPreview } from '#admin/connection.schema';
import { knownPackageOf } from '#admin/hosted-programs';
import type { ProgramInput } from '#admin/hosted.schema';
import type { NewServer, ServerPatch } from '#admin/server.schema';
import { ToolgateError } from '#contracts/errors';
import type { Program } from '#contracts/hosted';
import { packageOf } from '#contracts/hosted-package';
import { sortedJson } from '#contracts/json';
import { type Actor, forbidden } from '../access/actor.js';
import { ConnectionService, type Draft } from '../connections/connection.service.js';
import type { CredentialPlan } from '../connections/credential-plan.js';
import { LossService } from '../connections/loss.service.js';
import { SecretService } from '../secrets/secret.service.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { type ConnectionEntity, hostedSecretIdsOf } from '../tables/connection.entity.js';
import { requireAdmin, vetHostedEdit } from './hosting-rights.js';
import { addressOf, planProgram, type ProgramPlan } from './program-plan.js';
import { RunnerService } from './runner.service.js';
import { StorageService } from './storage.service.js';

const HOSTED = { isHosted: true };

/** Says what the audit log gets of a server. */
type Vet = Draft['vet'];

/** Adds, changes and removes the servers that Toolgate runs itself. */
@Injectable()
export class HostingService {
  constructor(
    private readonly runners: RunnerService,
    private readonly connections: ConnectionService,
    private readonly secrets: SecretService,
    private readonly losses: LossService,
    private readonly storage: StorageService,
  ) {}

  async create(actor: Actor, { label, personal, ...body }: NewServer, vet: Vet): Promise<ConnectionEntity> {
    requireAdmin(actor, 'add');
    if (personal) throw forbidden('A hosted server cannot be personal.');
    const { input, settings } = split(body);
    const plan = planProgram(input);
    await this.runners.requireSandbox(actor.workspace, plan.program.mounts);
    const { command } = plan.program;
    const name =
      settings.name ?? label ?? (packageOf(plan.program)?.name ?? command).replace(/.*\//, '').slice(0, 100);
    return this.write(actor, plan, settings, vet, (draft) =>
      this.connections.create(actor, { name, label }, draft),
    );
  }

  async update(
    actor: Actor,
    server: ConnectionEntity,
    patch: ServerPatch,
    vet: Vet,
  ): Promise<ConnectionEntity> {
    const { input, settings } = split(patch);
    const plan = this.planEdit(actor, server, input);
    const [{ mounts }, known] = [plan.program, server.program!.mounts.map((mount) => sortedJson(mount))];
    // A mount can be taken away although no runner answers.
    if (mounts.some((mount) => !known.includes(sortedJson(mount))))
      await this.runners.requireSandbox(actor.workspace, mounts);
    await this.runners.installFirst(server, plan.program);
    return this.write(actor, plan, settings, vet, (draft) => this.connections.update(actor, server, draft));
  }

  async preview(actor: Actor, server: ConnectionEntity, patch: ServerPatch): Promise<EditPreview> {
    const { program, newSecrets } = this.planEdit(actor, server, split(patch).input);
    const staying = [...Object.keys(program.secrets), ...newSecrets.map(([name]) => name)];
    return {
      ...(await this.losses.preview(server, credentialsOf(program), program)),
      dropsCredential: Object.keys(server.program!.secrets).some((name) => !staying.includes(name)),
      leavesHomes: addressOf(program) !== server.url,
    };
  }

  async upgrade(actor: Actor, server: ConnectionEntity): Promise<ConnectionEntity> {
    if (!server.program || !knownPackageOf(server.program))
      throw new ToolgateError(
        'conflict',
        `"${server.label}" runs no package of npx or uvx, so there is nothing to upgrade.`,
      );
    await this.runners.requireSandbox(actor.workspace, []);
    const program = { ...server.program, installId: randomUUID(), pinnedVersion: null };
    await this.runners.installFirst(server, program);
    return this.storage.upgrade(actor, server, program);
  }

  /** New homes get new names, so no replica uses an old one again, even if it cannot be deleted now. */
  async emptyHomes(actor: Actor, label: string): Promise<void> {
    await this.runners.deleteOldHomes(await this.storage.renewHomes(actor, label));
  }

  async remove(actor: Actor, { workspace, id }: ConnectionEntity): Promise<void> {
    requireAdmin(actor, 'remove');
    await this.connections.remove(actor, 'server', id);
    await this.runners.forget({ workspace, id });
  }

  private planEdit(actor: Actor, server: ConnectionEntity, input: ProgramInput): ProgramPlan {
    if (Object.values(input).some((value) => value !== undefined)) requireAdmin(actor, 'change');
    return planProgram(input, server.program!);
  }

  /** Vault is written first, as for any connection. */
  private async write(
    actor: Actor,
    { program, newSecrets }: ProgramPlan,
    settings: Draft['settings'],
    vet: Vet,
    save: (draft: Draft) => Promise<ConnectionEntity>,
  ): Promise<ConnectionEntity> {
    let credentialChanged = false;
    try {
      for (const [name, secret] of newSecrets) {
        const { value, ...use } = secret;
        program.secrets[name] = {
          ...use,
          secretId: await this.secrets.stage(actor.workspace, secret, HOSTED),
        };
      }
      return await save({
        plan: credentialsOf(program),
        settings,
        async amend(manager, server) {
          vetHostedEdit(actor, server, settings);
          const [before, after] = [hostedSecretIdsOf(server), hostedSecretIdsOf({ program })];
          credentialChanged = before.sort().join() !== after.sort().join();
          await replaceSecrets(manager, actor.workspace, before, after, HOSTED);
          // The runner may have pinned it since this write was planned.
          if (server.program?.installId === program.installId)
            program.pinnedVersion = server.program.pinnedVersion;
          server.program = program;
        },
        vet: async (manager, server) => ({ ...(await vet(manager, server)), credentialChanged }),
      });
    } catch (error) {
      await this.secrets.destroyIfUnused(newSecrets.map(([name]) => program.secrets[name]?.secretId ?? null));
      throw error;
    }
  }
}

function split(body: ServerPatch): { input: ProgramInput; settings: Draft['settings'] } {
  const { command, args, env, allowedHosts, mounts, url, auth, headers, clientCertificate, ...settings } =
    body;
  if (clientCertificate)
    throw new ToolgateError('invalid_request', 'clientCertificate: a hosted server is not reached over TLS.');
  const remote = url
    ? 'url'
    : auth && auth.type !== 'none'
      ? 'auth'
      : Object.keys(headers ?? {}).length > 0 && 'headers';
  if (remote)
    throw new ToolgateError(
      'invalid_request',
      `${remote}: a hosted server has a command and env in place of url, auth and headers. One server cannot be both, or turn into the other: add another.`,
    );
  return { input: { command, args, env, allowedHosts, mounts }, settings };
}

function credentialsOf(program: Program): CredentialPlan {
  const none = { urlSecretId: null, authHeaderNames: [], authSecretId: null, oauth: null };
  return { credential: { ...none, url: addressOf(program), authType: 'none' } };
}
