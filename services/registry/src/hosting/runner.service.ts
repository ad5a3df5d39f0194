import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { knownPackageOf } from '#admin/hosted-programs';
import type { Hosting, LogQuery, ServerLog } from '#admin/hosted.schema';
import { expandHosts, isAllowedHost, readHostAndPort } from '#contracts/allowed-hosts';
import { ToolgateError } from '#contracts/errors';
import { homesIdOf, type Program, type ServerRef } from '#contracts/hosted';
import type { Input, Output } from '#contracts/rpc/operations';
import { Database } from '#infrastructure/postgres/database';
import { NoAnswer, RpcClient } from '#infrastructure/rpc/rpc-client';
import { Settings } from '#infrastructure/settings';
import { within } from '#infrastructure/timing';
import { type Actor, forbidden } from '../access/actor.js';
import { AgentEntity } from '../tables/agent.entity.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { KeyEntity } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import type { OwnedEntity } from '../tables/owned.entity.js';
import { findIds } from '../tables/queries.js';
import { requireAdmin } from './hosting-rights.js';

const SWITCHED_OFF =
  'This Toolgate hosts no servers. Its operator can switch that on: it takes TOOLGATE_HOSTING=on, and a runner on which bubblewrap works.';
const FORGETTING_MS = 5000;

/** What the registry asks of the runners, and they of it. */
@Injectable()
export class RunnerService {
  constructor(
    private readonly settings: Settings,
    private readonly rpc: RpcClient,
    private readonly database: Database,
  ) {}

  async describe(workspace: string): Promise<Hosting> {
    if (this.settings.TOOLGATE_HOSTING === 'off') return { refusal: SWITCHED_OFF, mountFolders: [] };
    try {
      const { problem, mountFolders } = await this.rpc.call('runner.describe', { workspace, mounts: [] });
      return { refusal: problem, mountFolders };
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      return { refusal: error.message, mountFolders: [] };
    }
  }

  /** Throws, in the runner's words, unless a program with these mounts can start. */
  async requireSandbox(workspace: string, mounts: Program['mounts']): Promise<void> {
    if (this.settings.TOOLGATE_HOSTING === 'off') throw forbidden(SWITCHED_OFF);
    const { problem } = await this.rpc.call('runner.describe', { workspace, mounts });
    if (problem) throw new ToolgateError('unavailable', problem);
  }

  /** A program can write what callers gave it, which is for no auditor or power user to read. */
  async log(
    actor: Actor,
    { workspace, id, label, program }: ConnectionEntity,
    { limit }: LogQuery,
  ): Promise<ServerLog> {
    requireAdmin(actor, 'read the log of');
    if (!program)
      throw new ToolgateError('conflict', `"${label}" is not hosted by Toolgate, so it has no log here.`);
    if (this.settings.TOOLGATE_HOSTING === 'off') throw forbidden(SWITCHED_OFF);
    const { lines, refusedHosts } = await this.rpc.call('runner.report', { workspace, id, maxLines: limit });
    const allowed = expandHosts([
      ...program.allowedHosts,
      ...Object.values({ ...program.secrets, ...program.ownSecrets }).flatMap(({ hosts }) => hosts),
    ]);
    return {
      lines,
      refusedHosts: refusedHosts.map((refused) => {
        const wanted = readHostAndPort(refused.host);
        return { ...refused, allowed: wanted !== undefined && isAllowedHost(allowed, wanted) };
      }),
    };
  }

  /** What a runner misses now, it finds when it next asks what is in use. */
  async forget({ workspace, id }: ServerRef): Promise<void> {
    await within(FORGETTING_MS, this.rpc.succeeds('runner.forget', { workspace, id }));
  }

  async deleteOldHomes({ workspace, id, url, program }: ConnectionEntity): Promise<void> {
    const keptId = homesIdOf(url, program!);
    await within(FORGETTING_MS, this.rpc.succeeds('runner.deleteHomes', { workspace, id, keptId }));
  }

  /** An installation that works is given up only for one that has been made. Without one, discovery installs later. */
  async installFirst({ workspace, id, program: before }: ConnectionEntity, program: Program): Promise<void> {
    if (!before?.pinnedVersion || program.installId === before.installId || !knownPackageOf(program)) return;
    await this.requireSandbox(workspace, []);
    try {
      program.pinnedVersion = (
        await this.rpc.call('runner.install', { server: { workspace, id, program } })
      ).version;
    } catch (error) {
      if (!(error instanceof ToolgateError)) throw error;
      throw new ToolgateError(
        error.code,
        `Nothing was changed: the server stays at ${before.pinnedVersion}. ${error.message}`,
      );
    }
  }

  /** A portable agent belongs to another workspace than the servers that it calls. */
  inUse({ serverIds, ownerIds }: Input<'registry.hostedInUse'>): Promise<Output<'registry.hostedInUse'>> {
    return this.database.acrossWorkspaces(async (manager) => {
      const servers = await manager.findBy(ConnectionEntity, { id: Any(serverIds) });
      const owners = servers.flatMap(({ url, program }) => (program ? homesIdOf(url, program) : []));
      for (const entity of [MemberEntity, KeyEntity, AgentEntity])
        owners.push(...(await findIds<OwnedEntity>(manager, entity, { id: Any(ownerIds) })));
      return {
        serverIds: servers.map(({ id }) => id),
        ownerIds: owners,
      };
    });
  }
}
