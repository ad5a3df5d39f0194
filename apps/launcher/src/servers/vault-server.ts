import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { FEWER_COLLECTIONS, VAULT_QUIET_ENVIRONMENT, vaultProgram } from '../programs/program-catalog.js';
import { describeProgram, locateProgram } from '../programs/program-locator.js';
import type { VaultAccess } from '../provisioning/vault-client.js';
import { unseal } from '../provisioning/vault-unsealer.js';
import type { HomeState } from '../home/home-state.js';
import { LOOPBACK } from '../system/ports.js';
import { writePrivateFile } from '../system/private-file.js';
import { privateFolder, type StackContext } from '../home/stack-context.js';
import { CONTAINER_FOLDER, CONTAINER_HOST, startContainer } from './server-container.js';

/** Starts the home's own Vault on file storage, initialised and unsealed. */
export async function startVault(
  context: StackContext,
): Promise<Required<Pick<VaultAccess, 'address' | 'token'>>> {
  const { state } = context;
  const folder = privateFolder(context.home, 'vault');
  const program = vaultProgram();
  const located = await locateProgram(program, { ...context, signal: context.supervisor.signal });
  context.onProgress(`Starting ${describeProgram(program, located)}`);
  prepareStorage(path.join(folder, 'data'), state);

  const port = await state.portFor('vault');
  const address = `http://${LOOPBACK}:${port}`;
  const isLocal = located.kind === 'local';
  const seenAs = isLocal ? folder : CONTAINER_FOLDER;
  const configuration = vaultConfiguration(seenAs, isLocal ? LOOPBACK : CONTAINER_HOST, port);
  writePrivateFile(path.join(folder, 'vault.json'), configuration);

  const args = ['server', `-config=${seenAs}/vault.json`];
  let token = '';
  const isReady = async (): Promise<boolean> => Boolean((token = (await unseal(address, state)) ?? ''));
  if (isLocal) {
    const command = located.executable;
    await context.supervisor
      .add({
        name: 'vault',
        tier: 'server',
        command,
        args,
        env: { ...program.env, ...FEWER_COLLECTIONS },
        isReady,
      })
      .start();
  } else {
    const { image } = located;
    const env = { ...VAULT_QUIET_ENVIRONMENT, ...FEWER_COLLECTIONS };
    await startContainer(
      { name: 'vault', image, command: ['vault', ...args], env, folder, port, isReady },
      context,
    );
  }
  return { address, token };
}

export function vaultConfiguration(folder: string, host: string, port: number): string {
  const configuration = {
    storage: { file: { path: `${folder}/data` } },
    listener: [{ tcp: { address: `${host}:${port}`, tls_disable: true } }],
    api_addr: `http://${LOOPBACK}:${port}`,
    // Otherwise it also listens on the next port up, which may be another server's.
    disable_clustering: true,
    // Locking memory takes a privilege that an ordinary user lacks.
    disable_mlock: true,
  };
  return JSON.stringify(configuration, null, 2);
}

function prepareStorage(storage: string, state: HomeState): void {
  // A first start that was cut short left storage that holds nothing and that no key opens.
  if (state.values.vaultKeys === 'pending') rmSync(storage, { recursive: true, force: true });
  if (!existsSync(storage)) state.update({ vaultKeys: 'pending' });
}
