import { api, bodyOf } from '../../api/api-client.js';
import type { OperatorKey } from '../../api/api-types.js';
import { withAdminKey } from '../session/admin-key.js';

export const listOperatorKeys = (key: string): Promise<OperatorKey[]> =>
  withAdminKey(key, async (as) => {
    const keys: OperatorKey[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const query: { cursor?: string; limit: number } = { cursor, limit: 1000 };
      const page: { items: OperatorKey[]; nextCursor: string | null } = await bodyOf(
        api.GET('/api/v1/operator-keys', { ...as, params: { query } }),
      );
      keys.push(...page.items);
      cursor = page.nextCursor;
    }
    return keys;
  });

export const issueOperatorKey = (
  key: string,
  body: { name: string; expiresAt: string | null },
): Promise<{ key: string }> =>
  withAdminKey(key, (as) => bodyOf(api.POST('/api/v1/operator-keys', { ...as, body })));

export const revokeOperatorKey = (key: string, id: string): Promise<unknown> =>
  withAdminKey(key, (as) =>
    bodyOf(api.DELETE('/api/v1/operator-keys/{id}', { ...as, params: { path: { id } } })),
  );
