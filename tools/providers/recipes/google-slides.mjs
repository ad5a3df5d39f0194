import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  ['presentations.readonly', /^GET /],
  ['presentations.create', /\.create$/],
  ['presentations.update', /\.batchUpdate$/],
]);

export const typed = allBut();
