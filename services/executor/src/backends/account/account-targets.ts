import type { AuditItem } from '#contracts/audit';
import { type JsonObject, objectOf } from '#contracts/json';
import type { Provider } from '#contracts/provider';
import { EndpointMap } from '#policy/http/endpoint-map';
import { targetOfArguments, targetOfWritten } from '#policy/http/request-target';
import { readPath } from '#policy/request-path';
import type { RequestTarget, ScopeTarget, Target } from '#policy/target';
import type { TargetReader } from '../../calls/backend.js';
import type { Item } from '../../catalogues/item.js';
import type { Account } from './account-call.js';
import { isOwnTool } from './provider-tools.js';

/** An account's rules name its provider's scopes, and a request must pass under each scope that governs it. */
export function accountTargets(providerOf: (account: Account) => Provider): TargetReader<Account> {
  const scopesOf = (account: Account): ScopeTarget[] => EndpointMap.of(providerOf(account)).everything;
  const ofItem = (account: Account, { target }: Item): Target =>
    (isOwnTool(target.name) ? undefined : EndpointMap.of(providerOf(account)).operation(target.name)) ??
    target;
  return {
    all: (account) =>
      [...scopesOf(account), ...EndpointMap.of(providerOf(account)).operations].map((target) => ({ target })),
    visible: (account, items, isOpen) => {
      const { everything, operations } = EndpointMap.of(providerOf(account));
      let isAnyOpen: boolean | undefined;
      return items.filter((item) =>
        isOwnTool(item.target.name)
          ? (isAnyOpen ??= everything.some(isOpen) || operations.some(isOpen))
          : isOpen(ofItem(account, item)),
      );
    },
    ofItem,
    ofWritten: (account, written, args) => targetOfWritten(providerOf(account), account, written, args),
    ofStored: (account, _method, params) =>
      targetOfArguments(providerOf(account), objectOf(params.arguments)),
    // Without a scope it was a search, or a request that was refused before it had one.
    ofRecord: (account, record, args) =>
      record.scope ? targetOfRecord(providerOf(account), record, args) : 'unruled',
  };
}

function targetOfRecord(
  provider: Provider,
  { method, host, path }: AuditItem,
  args?: JsonObject,
): RequestTarget | 'unknown' {
  if (args) return targetOfArguments(provider, args);
  // A record holds only the beginning of a long path, and not the operation of a GraphQL request.
  if (path!.length >= 512 || EndpointMap.of(provider).isGraphql(readPath(path!))) return 'unknown';
  return targetOfArguments(provider, { method, url: `https://${host}${path}` });
}
