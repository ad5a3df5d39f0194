import { allBut, byName } from './shared/rules.mjs';

export { slackOperations as operations } from '../formats/slack-sdk.mjs';

export const additions = {
  'POST /upload/v1/{+ticket}': { scope: 'files:write', name: 'files.uploadV2' },
  'GET /files-pri/{+path}': { scope: 'files:read', name: 'url_private' },
};

const READS = /\.(list\w*|info|get\w*|lookup\w*|search)$/;

const ofRead = byName([
  ['admin:read', / admin\./],
  ['files:read', / files\./],
  ['canvases:read', / canvases\./, /\.getCanvas$/],
  ['lists:read', / slackLists\./],
  // These answer with whole messages.
  ['channels:history', / (chat|pins|reactions|stars)\./],
  ['channels:read', / (agents\.)?conversations\./, / bookmarks\./],
  ['users:read', / (users|bots|dnd)\./],
  ['usergroups:read', / usergroups\./],
  ['reminders:read', / (reminders|todos)\./],
  ['team:read', / (team|auth|emoji|calls)\./],
  ['search:read', / assistant\.search\./],
  ['admin:read', / slackbot\.(feedback|traces)\./],
  ['apps:read', / (apps|slackbot|workflows)\./],
]);

const ofOther = byName([
  ['channels:history', / conversations\.(history|replies)$/],
  ['channels:read', / conversations\.members$/, / users\.conversations$/],
  ['search:read', / search\./, / assistant\.search\./],
  ['users:read', / (users\.identity|dnd\.teamInfo|openid\.connect\.userInfo|migration\.exchange)$/],
  ['team:read', / (api\.test|auth\.test|blocks\.validate)$/],
  ['admin:read', / team\.(accessLogs|billableInfo|integrationLogs)$/],
  ['apps:read', / apps\.manifest\.(export|validate)$/],
  ['lists:read', / slackLists\.download\.start$/],

  ['admin.conversations:write', / admin\.conversations\./],
  ['admin.users:write', / admin\.(users|usergroups|roles|inviteRequests|auth|barriers)\./],
  ['admin:write', / admin\./],

  ['chat:delete', / chat\.delete/],
  ['chat:write', / chat\./],
  ['files:delete', / files\.(delete|comments\.delete|remote\.remove)$/],
  ['files:share', / files\.(sharedPublicURL|revokePublicURL)$/, / (canvases|slackLists)\.access\./],
  ['files:write', / files\./],
  ['canvases:delete', / canvases\.delete$/],
  ['canvases:write', /[ .]canvases\.(create|edit)$/, /\.setCanvasContent$/],
  ['lists:delete', / slackLists\.items\.delete/],
  ['lists:write', / slackLists\./],

  [
    'conversations.connect:manage',
    /SharedInvite|\.inviteShared$|\.externalInvitePermissions\./,
    /\.externalTeams\./,
  ],
  ['channels:archive', /conversations\.archive$/],
  ['channels:members', / conversations\.(invite|kick|leave)$/],
  ['channels:join', / conversations\.join$/],
  ['im:write', / conversations\.(open|close|mark)$/],
  ['channels:manage', /conversations\.(create|rename|setPurpose|setTopic|unarchive)$/],

  [
    'items:delete',
    / (bookmarks|pins|reactions|stars|reminders|calls)\.(.*\.)?(remove|delete)$/,
    /\.deletePhoto$/,
  ],
  ['reactions:write', / reactions\./],
  ['pins:write', / (pins|bookmarks|stars)\./],
  ['reminders:write', / (reminders|todos)\./],
  ['calls:write', / calls\./],
  ['usergroups:write', / usergroups\./],
  ['users.profile:write', / (users|dnd)\./],

  ['apps:manage', / auth\.revoke$/, / apps\.(uninstall|manifest|managed|permissions|auth|icon)/],
  ['apps:manage', / (agents|slackbot|workflows)\..*(delete|remove\w*)$/],
  ['skills:write', / slackbot\./],
  ['views:write', / (views|dialog|assistant|agents|entity|functions|workflows|apps\.user)\./],
]);

// These answer with a token, a client secret, or a socket URL that works without the gateway.
const CREDENTIALS =
  /^(oauth|tooling|rtm)\.|^(openid\.connect\.token|apps\.(connections\.open|auth\.external\.get|manifest\.create))$/;

export function classify(operation) {
  const { name } = operation;
  if (CREDENTIALS.test(name)) return undefined;
  const reads = READS.test(name) && name !== 'files.getUploadURLExternal';
  return (reads ? ofRead : ofOther)(operation);
}

export const typed = allBut();
