import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  ['spreadsheets.readonly', /^GET /, /\.(getByDataFilter|batchGetByDataFilter|search)$/],
  ['spreadsheets.values.clear', /\.values\.(clear|batchClear)/],
  ['spreadsheets.values.append', /\.values\.append$/],
  ['spreadsheets.values.update', /\.values\.(update|batchUpdate)/],
  ['spreadsheets.create', /\.spreadsheets\.create$/],
  ['spreadsheets.update', /\.spreadsheets\.batchUpdate$/, /\.copyTo$/],
]);

export const typed = allBut();
