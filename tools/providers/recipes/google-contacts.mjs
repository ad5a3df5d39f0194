import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  ['directory.readonly', /^GET .*DirectoryPeople$/],
  ['contacts.other.readonly', /^GET people\.otherContacts\./],
  ['contacts.readonly', /^GET /],
  // Deleting a group can delete the contacts in it.
  ['contacts.delete', /^DELETE /, /\.batchDeleteContacts$/],
  ['contacts.groups', /\.contactGroups\./],
  ['contacts.write', /\.(create|update|batchCreate|batchUpdate|copyOther)Contact/],
]);

export const typed = allBut();
