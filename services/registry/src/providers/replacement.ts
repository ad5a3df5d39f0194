import { Any, type EntityManager } from 'typeorm';
import { shapeOf } from '#contracts/endpoint';
import { ToolgateError } from '#contracts/errors';
import type { Provider } from '#contracts/provider';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { InspectionEntity } from '../tables/inspection.entity.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { findLoosening, type Replacement } from './loosening.js';

const NAMERS = [
  [RuleEntity, 'A rule'],
  [QuotaEntity, 'A quota'],
  [InspectionEntity, 'An inspection'],
] as const;

/** Throws unless a provider may change like this under its accounts. It returns what `force` has overruled, if anything. */
export async function vetReplacement(
  manager: EntityManager,
  workspace: string,
  replacement: Replacement,
  force: boolean,
): Promise<{ loosening?: string }> {
  const { before, after } = replacement;
  const accounts = await manager.findBy(ConnectionEntity, { workspace, providerId: after.id });
  if (accounts.length === 0) return {};
  const hadAuth = Boolean(before.oauth ?? before.apiKey);
  if (destinationOf(before, hadAuth) !== destinationOf(after, hadAuth)) {
    throw new ToolgateError(
      'conflict',
      'Accounts hold credentials for this provider, so its hosts, OAuth URLs and key header cannot change. Add another provider.',
    );
  }
  // A block of a scope or an operation that is gone would look like protection and give none.
  const gone = targetsOf(before).difference(targetsOf(after));
  const where = { connectionId: Any(accounts.map(({ id }) => id)), target: Any([...gone]) };
  for (const [entity, what] of NAMERS) {
    const found = await manager.findOneBy<{ connectionId: string | null; target: string }>(entity, where);
    if (found)
      throw new ToolgateError('conflict', `${what} names ${found.target}, so it cannot be taken away.`);
  }
  const loosening =
    lostSetting(accounts, gone, renamedIn(replacement)) ??
    (await findLoosening(manager, workspace, accounts, replacement));
  if (loosening && !force)
    throw new ToolgateError(
      'conflict',
      `${loosening}. Change its rules first, or force it (?force=true, or apply --force).`,
    );
  return loosening ? { loosening } : {};
}

function targetsOf({ scopes, endpoints }: Provider): Set<string> {
  return new Set([
    ...Object.keys(scopes).map((name) => `scope:${name}`),
    ...Object.values(endpoints).flatMap(({ name }) => (name ? `operation:${name}` : [])),
  ]);
}

/** The ids whose endpoint stays, under another id or none. */
function renamedIn({ before, after }: Replacement): Set<string> {
  const names = new Map(Object.entries(after.endpoints).map(([key, { name }]) => [shapeOf(key), name ?? '']));
  return new Set(
    Object.entries(before.endpoints).flatMap(([key, { name }]) =>
      name && (names.get(shapeOf(key)) ?? name) !== name ? name : [],
    ),
  );
}

/** These can be overruled, since no admin can take them off a personal account. */
function lostSetting(
  accounts: ConnectionEntity[],
  gone: Set<string>,
  renamed: Set<string>,
): string | undefined {
  for (const { ownerId, label, riskClasses, toolShapes } of accounts) {
    const whose = ownerId ? 'a personal account' : `the account "${label}"`;
    const classed = Object.keys(riskClasses).find(
      (target) => target.startsWith('operation:') && gone.has(target),
    );
    if (classed) return `On ${whose}, a risk class names ${classed}, which would be taken away`;
    const fixed = Object.entries(toolShapes ?? {}).find(
      ([id, shape]) => shape.fixedArguments && (gone.has(`operation:${id}`) || renamed.has(id)),
    );
    if (fixed)
      return `On ${whose}, operation:${fixed[0]} has fixed arguments, and would be taken away or get another id`;
  }
  return undefined;
}

/** All that has a say in where requests and credentials go. A provider that had no way to sign in may get one. */
function destinationOf({ scheme, hosts, tenant, oauth, apiKey }: Provider, withAuth: boolean): string {
  const auth = [oauth?.authorizationUrl, oauth?.tokenUrl, oauth?.revocationUrl, apiKey?.header];
  return JSON.stringify([scheme, hosts, tenant?.suffixes, tenant?.default, withAuth && auth]);
}
