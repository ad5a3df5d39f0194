import { isPerPerson } from '#auth/auth-modes';
import { hasClientKey } from '#auth/client-key';
import { grantVersion } from '#auth/grant-path';
import { originOf } from '#contracts/state';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import type { CredentialPlan } from './credential-plan.js';

// What saving a new URL or auth does to the things that were there before.

export function changesOrigin(before: ConnectionEntity, { credential }: CredentialPlan): boolean {
  return originOf(credential) !== originOf(before);
}

export function changesScope(before: ConnectionEntity, { credential }: CredentialPlan): boolean {
  const setOf = (scope = ''): string => [...new Set(scope.match(/[^ ,]+/g))].sort().join();
  const signsIn = before.authType === 'oauth' && credential.authType === 'oauth';
  return signsIn && setOf(before.oauth?.scope) !== setOf(credential.oauth?.scope);
}

export function endsGrants(before: ConnectionEntity, plan: CredentialPlan): boolean {
  const after = { ...before, ...plan.credential };
  return (
    after.authType !== before.authType ||
    plan.urlSecret !== undefined ||
    grantVersion(after) !== grantVersion(before) ||
    isPerPerson(after) !== isPerPerson(before) ||
    changesScope(before, plan)
  );
}

export function dropsCredential(
  before: ConnectionEntity,
  { credential, authSecret, certificate }: CredentialPlan,
): boolean {
  if (before.clientCertificate && credential.clientCertificate === null && !certificate) return true;
  // Nobody has a copy of a key that Vault made, so replacing it is a loss too.
  if (hasClientKey(before) && !before.oauth!.importedKey && authSecret) return true;
  return before.authSecretId !== null && credential.authSecretId === null && !authSecret;
}
