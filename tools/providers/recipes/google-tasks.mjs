import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  ['tasks.readonly', /^GET /],
  ['tasklists.delete', /\.tasklists\.delete$/],
  ['tasklists.write', /\.tasklists\.(insert|patch|update)$/],
  ['tasks.delete', /\.(delete|clear)$/],
  ['tasks.write', /\.(insert|move|patch|update)$/],
]);

export const typed = allBut();
