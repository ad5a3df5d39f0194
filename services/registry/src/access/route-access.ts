/**
 * Who may use a route. Each of the three roles also admits the higher ones, and the admin key counts as an admin
 * everywhere. An auditor has those routes of all three that `isForAuditors` names.
 */
export type RouteAccess = 'public' | 'signed_in' | 'operator' | 'member' | 'manager' | 'admin';

const ALSO_FOR_AUDITORS = new Set([
  // These change nothing.
  'POST /policy/explain',
  'POST /policy/simulate',
  'POST /audit/verification',
  // These hold an auditor to management keys of their own.
  'POST /keys',
  'DELETE /keys/:id',
]);

/** Every read, and no write that is not listed here. `url` is the route's pattern. */
export function isForAuditors(method: string, url = ''): boolean {
  const path = url.replace('/api/v1/workspaces/:workspace', '');
  return method === 'GET' || method === 'HEAD' || ALSO_FOR_AUDITORS.has(`${method} ${path}`);
}
