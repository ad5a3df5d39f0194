import { type Actor, forbidden } from '../access/actor.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';

/**
 * What is kept of calls is the admins' choice in both directions: evidence that they want must not be switched off, and
 * data that they have spared must not be collected. Anybody may repeat the present value, as a form or a file does.
 */
export function vetEvidenceSettings(
  { role }: Actor,
  connection: ConnectionEntity,
  settings: Partial<Pick<ConnectionEntity, 'auditArguments' | 'auditResults'>>,
): void {
  for (const name of ['auditArguments', 'auditResults'] as const) {
    if (settings[name] === undefined || settings[name] === connection[name]) continue;
    if (role !== 'admin') throw forbidden(`Only an admin can change ${name}.`);
    // No other admin could see or undo it, and it would outlast its owner's role.
    if (connection.ownerId && settings[name] === false)
      throw forbidden(`${name}: a personal server or account cannot keep less than the workspace does.`);
  }
}
