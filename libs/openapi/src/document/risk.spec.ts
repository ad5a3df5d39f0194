import { riskOf } from './risk.js';

test.each([
  ['destructive', 'GET /db', 'resetDatabase'],
  ['destructive', 'GET /admin/reset'],
  ['destructive', 'GET /a', 'admin_wipe_a_get'],
  ['destructive', 'GET /a', 'getAndResetCounter'],
  ['destructive', 'GET /a', 'maintenance', 'Permanently deletes all records'],
  ['destructive', 'GET /a', 'getNext', 'Returns the next message and removes it from the queue'],
  ['destructive', 'GET /a', 'getStats', 'Returns the statistics. This will clear the counters.'],
  ['destructive', 'GET /a', 'getStats', 'Get statistics. Side effect: deletes expired sessions.'],
  ['destructive', 'POST /a/{id}/purge'],
  ['destructive', 'POST /a', 'clearCache'],
  ['destructive', 'DELETE /a', 'getA'],
  ['write', 'GET /a', 'sendInvoice'],
  ['write', 'GET /a', 'getOrCreateUser'],
  ['write', 'GET /a', 'triggerBuild'],
  ['write', 'GET /logout'],
  ['write', 'GET /a', 'report', 'This endpoint sends an email to every customer'],
  ['write', 'GET /a', 'report', 'Builds the report and emails it'],
  ['write', 'GET /a', 'key', 'Generates a new API key'],
  ['write', 'POST /a', 'addNote', 'Add a note. Remove it later with DELETE.'],
  ['read', 'GET /items/deleted', 'listDeletedItems', 'List deleted items'],
  ['read', 'GET /runs/{id}', 'actions/get-workflow-run', 'Get a workflow run'],
  ['read', 'GET /updates', 'listUpdates', 'Updates since a date'],
  ['read', 'GET /settings', 'getSettings', 'Settings of a user. Set the limit to 10.'],
  ['read', 'GET /a', 'getResetStatus', 'Reset status'],
  ['destructive', 'GET /a', 'clearHistory'],
  ['read', 'GET /a', 'UpdateGroups_GetAll', 'Get all update groups'],
  ['read', 'GET /a', 'a', 'Lists the people who can edit and delete a page'],
  ['read', 'GET /a', 'a', 'Enables an app to find its installation'],
  ['read', 'GET /a', 'a', 'Run a search'],
  ['read', 'OPTIONS /pay', undefined, 'Enable CORS'],
])('%s: %s %s %s', (risk, endpoint, ...[name, description]) => {
  const [method, path] = endpoint.split(' ');
  expect(riskOf({ method, path, name, definition: { description } }).risk).toBe(risk);
});
