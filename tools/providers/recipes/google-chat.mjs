import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  // Space events carry the messages that they are about.
  ['chat.messages.readonly', /^GET .*\.(messages|messagePins|media|spaceEvents)\./, /\.messages\.search$/],
  ['chat.memberships.readonly', /^GET .*\.members\./],
  ['chat.users.readonly', /^GET chat\.users\./],
  ['chat.spaces.readonly', /^GET /],
  ['chat.memberships', /\.members\./],
  ['chat.delete', /\.spaces\.delete$/],
  ['chat.messages.delete', /\.messages\.delete$/],
  ['chat.items.delete', /^DELETE /],
  ['chat.messages.create', /\.messages\.create$/, /\.media\.upload$/],
  // With allowMissing, an update creates the message, so it is a way of sending too.
  ['chat.messages.create', /\.messages\.(patch|update)$/],
  ['chat.messages.reactions.create', /\.reactions\.create$/],
  ['chat.users.settings', / chat\.users\./],
  ['chat.spaces.pins', /\.messagePins\.create$/],
  ['chat.spaces.create', /\.spaces\.(create|setup)$/],
  // These decide who can find and see a space.
  ['chat.spaces.update', /\.spaces\.(patch|completeImport)$/],
  ['chat.customemojis', /\.customEmojis\.create$/],
]);

// Without content, which only the upload paths take, this does nothing.
export const typed = allBut(/attachments:upload$/);
