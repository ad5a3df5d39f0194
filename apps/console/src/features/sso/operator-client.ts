import { api, bodyOf } from '../../api/api-client.js';
import { isRefusal } from '../../api/api-error.js';
import type { Sso, SsoInput, SsoPreview } from '../../api/api-types.js';
import { withAdminKey } from '../session/admin-key.js';

const forced = (isForced: boolean): { params: { query: { force?: 'true' } } } => ({
  params: { query: { force: isForced ? 'true' : undefined } },
});

export interface Unlocked {
  key: string;
  workspaces: string[];
  sso: Sso | null;
}

export const unlock = (key: string): Promise<Unlocked> =>
  withAdminKey(key, async (as) => {
    const { items } = await bodyOf(
      api.GET('/api/v1/workspaces', { ...as, params: { query: { limit: 1000 } } }),
    );
    const sso = await bodyOf(api.GET('/api/v1/sso', as)).catch((error: unknown) => {
      if (isRefusal(error, 404)) return null;
      throw error;
    });
    return { key, workspaces: items.map(({ id }) => id), sso };
  });

export const previewSso = (key: string, settings: SsoInput | null): Promise<SsoPreview> =>
  withAdminKey(key, (as) => bodyOf(api.POST('/api/v1/sso/preview', { ...as, body: { settings } })));

export const testSso = (key: string, body: SsoInput): Promise<{ url: string }> =>
  withAdminKey(key, (as) => bodyOf(api.POST('/api/v1/sso/test', { ...as, body })));

export const saveSso = (key: string, body: SsoInput, isForced: boolean): Promise<Sso> =>
  withAdminKey(key, (as) => bodyOf(api.PUT('/api/v1/sso', { ...as, ...forced(isForced), body })));

export const removeSso = (key: string, isForced: boolean): Promise<unknown> =>
  withAdminKey(key, (as) => bodyOf(api.DELETE('/api/v1/sso', { ...as, ...forced(isForced) })));
