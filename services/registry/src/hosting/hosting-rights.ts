import { sortedJson } from '#contracts/json';
import { type Actor, forbidden } from '../access/actor.js';
import type { Draft } from '../connections/connection.service.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';

export function requireAdmin({ role }: Actor, action: string): void {
  if (role !== 'admin') throw forbidden(`Only an admin can ${action} a hosted server.`);
}

/**
 * A power user governs its calls, so they can set the default effect and switch it off. Anybody may repeat a present
 * value, as a form or a file does.
 */
export function vetHostedEdit(actor: Actor, server: ConnectionEntity, edit: Draft['settings']): void {
  const { defaultEffect, assertIdentity, ...others } = edit;
  const changed = Object.entries(others).filter(
    ([name, value]) => sortedJson([value]) !== sortedJson([server[name as keyof typeof others]]),
  );
  if (changed.some(([name, value]) => name !== 'enabled' || value)) requireAdmin(actor, 'change');
}
