import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  // The vacation responder sends a text of the caller's choice to whoever writes.
  ['gmail.send', /\.(messages|drafts)\.send$/, /\.updateVacation$/],
  ['gmail.delete', /\.(messages|threads|drafts)\.(delete|batchDelete|trash)$/],
  // Reading a key pair shows its wrapped private key.
  ['gmail.settings.keys', /\.cse\.keypairs\./, /^(?!GET).*\.(cse|smimeInfo)\./],
  ['gmail.settings.readonly', /^GET .*\.settings\./],
  ['gmail.readonly', /^GET /],
  ['gmail.compose', /\.drafts\.(create|update)$/],
  ['gmail.insert', /\.messages\.(import|insert)$/],
  ['gmail.modify', /\.(messages|threads)\.(modify|batchModify|untrash)$/],
  ['gmail.labels.delete', /\.labels\.delete$/],
  ['gmail.labels', /\.labels\.(create|patch|update)$/],
  ['gmail.settings.filters', /\.filters\./],
  [
    'gmail.settings.sharing',
    /\.(delegates|forwardingAddresses|sendAs)\./,
    /\.update(AutoForwarding|Imap|Pop)$/,
  ],
  ['gmail.settings.basic', /\.updateLanguage$/],
  ['gmail.watch', /\.users\.(watch|stop)$/],
]);

export const typed = allBut();
