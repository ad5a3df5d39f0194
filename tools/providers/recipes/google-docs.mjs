import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  ['documents.readonly', /^GET /],
  ['documents.create', /\.create$/],
  ['documents.update', /\.batchUpdate$/],
]);

export const typed = allBut();
