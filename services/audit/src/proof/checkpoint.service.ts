import { createPublicKey } from 'node:crypto';
import type { KV } from '@nats-io/kv';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { type ChainBounds, type Checkpoint, signedText } from '#contracts/audit-chain';
import { ToolgateError } from '#contracts/errors';
import type { RotatedKey } from '#contracts/signing-keys';
import { Bus } from '#infrastructure/nats/bus';
import { Database } from '#infrastructure/postgres/database';
import { Vault } from '#infrastructure/vault/vault';

const AUDIT_KEY = 'audit';

/** Signs chains. The latest checkpoint of each is also kept in NATS, where somebody who rewrites Postgres cannot drop it. */
@Injectable()
export class CheckpointService implements OnModuleInit {
  private latest!: KV;

  constructor(
    private readonly bus: Bus,
    private readonly vault: Vault,
    private readonly database: Database,
  ) {}

  async onModuleInit(): Promise<void> {
    this.latest = await this.bus.bucket('TOOLGATE_AUDIT_CHECKPOINTS', 0);
  }

  /** PEM text, with every version of the key. */
  async publicKeys(): Promise<string> {
    const pemOf = (raw: string): string => {
      const key = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(raw, 'base64').toString('base64url') };
      return createPublicKey({ key, format: 'jwk' }).export({ type: 'spki', format: 'pem' }) as string;
    };
    return (await this.vault.publicKeys(AUDIT_KEY)).map(pemOf).join('');
  }

  /** Earlier versions stay, since the checkpoints that they signed must verify for as long as the log is kept. */
  async rotateKey(): Promise<RotatedKey> {
    if (!(await this.vault.rotateTransitKey(AUDIT_KEY)))
      throw new ToolgateError(
        'unavailable',
        'Vault\'s policy does not allow it yet. Run "toolgate provision vault" again.',
      );
    const { length: version } = await this.vault.publicKeys(AUDIT_KEY);
    return { keyId: `v${version}`, signsFrom: new Date().toISOString() };
  }

  bounds(workspace: string): Promise<ChainBounds> {
    return this.database.inWorkspace(workspace, (manager) => this.boundsIn(manager, workspace));
  }

  async witnessed(): Promise<string[]> {
    return Array.fromAsync(await this.latest.keys());
  }

  async unsigned(): Promise<string[]> {
    const chains = await this.database.acrossWorkspaces((manager) =>
      manager.query<{ workspace: string }[]>(
        'SELECT workspace FROM audit.chains WHERE sequence <> signed_sequence',
      ),
    );
    return chains.map(({ workspace }) => workspace);
  }

  /** Resolves to false, and signs nothing, if the chain no longer leads on from its last checkpoint. */
  signHead(workspace: string): Promise<boolean> {
    return this.database.inWorkspace(workspace, async (manager) => {
      await manager.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`toolgate.checkpoint.${workspace}`]);
      const { start, end } = await this.boundsIn(manager, workspace);
      const [head] = await manager.query<
        (Pick<Checkpoint, 'sequence' | 'hash'> & { hashAtEnd: string | null })[]
      >(
        `SELECT sequence, hash, (SELECT min(hash) FROM audit.records WHERE workspace = $1 AND sequence = $2) AS "hashAtEnd"
         FROM audit.chains WHERE workspace = $1`,
        [workspace, end?.sequence],
      );
      const leadsOn = !end || head?.hashAtEnd === end.hash || (start?.sequence ?? -1) >= end.sequence;
      if (!head || !leadsOn || head.sequence < (end?.sequence ?? 0)) return !end;
      if (head.sequence !== end?.sequence) {
        const checkpoint = await this.sign(manager, {
          kind: 'head',
          workspace,
          sequence: head.sequence,
          hash: head.hash,
        });
        await this.latest.put(workspace, JSON.stringify(checkpoint));
      }
      await manager.query('UPDATE audit.chains SET signed_sequence = $2 WHERE workspace = $1', [
        workspace,
        head.sequence,
      ]);
      return true;
    });
  }

  async sign(manager: EntityManager, facts: Omit<Checkpoint, 'time' | 'signature'>): Promise<Checkpoint> {
    const dated = { ...facts, time: new Date().toISOString() };
    const checkpoint = { ...dated, signature: await this.vault.sign(AUDIT_KEY, signedText(dated)) };
    await manager.query(
      'INSERT INTO audit.checkpoints SELECT * FROM json_populate_record(NULL::audit.checkpoints, $1) ON CONFLICT DO NOTHING',
      [JSON.stringify(checkpoint)],
    );
    return checkpoint;
  }

  private async boundsIn(manager: EntityManager, workspace: string): Promise<ChainBounds> {
    const newest = async (kind: Checkpoint['kind']): Promise<Checkpoint | null> =>
      (
        await manager.query<Checkpoint[]>(
          'SELECT * FROM audit.checkpoints WHERE workspace = $1 AND kind = $2 ORDER BY sequence DESC LIMIT 1',
          [workspace, kind],
        )
      )[0] ?? null;
    const [start, stored, entry] = [
      await newest('start'),
      await newest('head'),
      await this.latest.get(workspace),
    ];
    const witnessed = entry?.operation === 'PUT' ? entry.json<Checkpoint>() : null;
    return {
      chain: workspace,
      start,
      end: witnessed && witnessed.sequence >= (stored?.sequence ?? 0) ? witnessed : stored,
    };
  }
}
