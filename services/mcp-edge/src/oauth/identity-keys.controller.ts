import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { JSONWebKeySet } from 'jose';
import { JWKS_PATH } from '#contracts/identity-assertions';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { SingleFlight } from '#infrastructure/timing';

/** Anybody may ask, so the executors are asked at most this often. */
const FRESH_MS = 250;

/** Publishes the keys with which servers verify statements of who calls. */
@Controller()
export class IdentityKeysController {
  private readonly loads = new SingleFlight<JSONWebKeySet>();
  private latest?: Promise<JSONWebKeySet>;
  private loadedAt = 0;
  private known?: JSONWebKeySet;

  constructor(private readonly rpc: RpcClient) {}

  @Get(JWKS_PATH)
  async keys(@Res({ passthrough: true }) reply: FastifyReply): Promise<JSONWebKeySet> {
    if (Date.now() - this.loadedAt > FRESH_MS) this.latest = this.loads.run('', () => this.load());
    const keys = await this.latest!;
    reply.headers({ 'cache-control': 'public, max-age=10', 'access-control-allow-origin': '*' });
    return keys;
  }

  private async load(): Promise<JSONWebKeySet> {
    try {
      return (this.known = await this.rpc.call('executor.identityKeys', {}));
    } catch (error) {
      if (this.known) return this.known;
      throw error;
    } finally {
      this.loadedAt = Date.now();
    }
  }
}
