import { Controller, type OnModuleInit } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { audienceOf } from '#contracts/identity-assertions';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { StateFollower } from '#infrastructure/state/state-follower';
import { StatementSigner } from './statement-signer.js';

@Controller()
export class IdentityController implements OnModuleInit {
  constructor(
    private readonly rpc: RpcServer,
    private readonly bus: Bus,
    private readonly state: StateFollower,
    private readonly signer: StatementSigner,
  ) {}

  onModuleInit(): void {
    const { keys } = this.signer;
    this.bus.subscribe(subjects.identityKeysChanged, () =>
      inBackground('read the rotated keys', keys.reload()),
    );
    this.rpc.handle('executor.identityKeys', () => keys.publicKeys());
    this.rpc.handle('executor.rotateIdentityKey', async ({ dropOld }) => {
      const rotated = await keys.rotate(dropOld);
      this.bus.publish(subjects.identityKeysChanged, {});
      return rotated;
    });
    this.rpc.handle('executor.ownStatement', async ({ connectionId, audience }) => {
      const server = this.state.index.connections.get(connectionId);
      if (!server?.assertIdentity || audienceOf(server) !== audience)
        throw new ToolgateError('unavailable', 'Its URL or assertIdentity was changed meanwhile. Try again.');
      return { statement: await this.signer.sign(server, audience, {}) };
    });
  }
}
