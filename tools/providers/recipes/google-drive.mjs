import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  // Left unmapped, this would match files.get and count as a read.
  ['drive.encryption', /\.generateCseToken$/],
  ['drive.watch', /\.(watch|channels\.stop)$/],
  // These can answer with the content of a file. The answer to a download is fetched as an operation.
  ['drive.readonly', /\.files\.(get|export|download)$/, /\.(revisions|operations)\.get$/],
  ['drive.comments.readonly', /^GET drive\.(comments|replies)\./],
  ['drive.metadata.readonly', /^GET /],
  // Updating a shared drive sets its sharing restrictions.
  ['drive.permissions', /\.(permissions|accessproposals)\./, /\.(team)?drives\.update$/],
  ['drive.comments.delete', /\.(comments|replies)\.delete$/],
  ['drive.comments', /\.(comments|replies)\.(create|update)$/],
  ['drive.delete', /^DELETE /],
  ['drive.approvals', /\.approvals\./],
  ['drive.drives', /\.(team)?drives\.(create|hide|unhide)$/],
  ['drive.create', /\.files\.(create|copy)$/],
  ['drive.update', /\.(files|revisions)\.(update|modifyLabels)$/],
]);

export const typed = allBut();
