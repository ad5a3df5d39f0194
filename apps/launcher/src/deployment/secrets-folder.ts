import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { reasonOf, SetupError } from '#bootstrap/setup-error';
import { coreServiceNames, type ServiceName, serviceNames } from '#contracts/services';
import { randomAdminKey, randomSecret } from '../home/home-state.js';
import { writePrivateFile } from '../system/private-file.js';
import { databaseServices, type DatabaseService, recordOf } from '../system/per-service.js';

/** A folder with one file for each secret: what `kubectl create secret --from-file` reads, and a mounted Secret is. */

const databasePasswordName = (service: DatabaseService): string => `${service}-database-password`;
const natsPasswordName = (service: ServiceName): string => `${service}-nats-password`;

/** Writes the files that are missing, and returns their names. */
export function generateSecrets(folder: string): string[] {
  const wanted = [
    'admin-key',
    'postgres-password',
    ...databaseServices.map(databasePasswordName),
    ...serviceNames.map(natsPasswordName),
  ];
  const missing = wanted.filter((name) => !existsSync(path.join(folder, name)));
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of missing)
      writePrivateFile(path.join(folder, name), name === 'admin-key' ? randomAdminKey() : randomSecret());
  } catch (error) {
    throw new SetupError(`Cannot write to ${folder} (${reasonOf(error)}): name a folder that you own.`);
  }
  return missing;
}

/** Trimmed, as the services trim their settings. */
export function readSecret(folder: string, name: string): string {
  const file = path.join(folder, name);
  try {
    const secret = readFileSync(file, 'utf8').trim();
    if (!/^[ -~]+$/.test(secret)) throw new Error('it is not one line of ASCII text');
    return secret;
  } catch (error) {
    throw new SetupError(
      `Cannot use ${file} (${reasonOf(error)}): "toolgate provision secrets" makes the files that are missing.`,
    );
  }
}

export function readRolePasswords(folder: string): Record<DatabaseService, string> {
  return recordOf(databaseServices, (service) => readSecret(folder, databasePasswordName(service)));
}

/** Only an installation that hosts servers needs the runner's. */
export function readNatsPasswords(folder: string): Partial<Record<ServiceName, string>> {
  const services = existsSync(path.join(folder, natsPasswordName('runner')))
    ? serviceNames
    : coreServiceNames;
  return recordOf<ServiceName, string>(services, (service) => readSecret(folder, natsPasswordName(service)));
}
