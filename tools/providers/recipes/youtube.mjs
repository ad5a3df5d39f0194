import { allBut, byName, unmapped } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  // The answers hold stream keys and linking tokens. tests.insert is no part of the product.
  unmapped(/\.liveStreams\.(list|insert|update)$/, /\.thirdPartyLinks\./, /\.tests\./),
  ['youtube.channel-memberships.creator', /\.(members|membershipsLevels)\.list$/],
  ['youtube.readonly', /^GET /],
  ['youtube.moderate', /\.liveChat(Bans|Moderators)\./, /\.(markAsSpam|setModerationStatus)$/],
  ['youtube.videos.delete', /\.(videos|liveBroadcasts)\.delete$/],
  ['youtube.comments.delete', /\.(comments|liveChatMessages)\.delete$/],
  ['youtube.items.delete', /^DELETE /, /\.watermarks\.unset$/],
  ['youtube.upload', /\.videos\.insert$/],
  ['youtube.videos.update', /\.videos\.update$/, /\.(captions|thumbnails)\./],
  ['youtube.comments', /\.(comments|commentThreads|liveChatMessages)\./],
  ['youtube.playlists', /\.playlist(s|Items|Images)\./],
  ['youtube.channel', /\.(channels|channelBanners|channelSections|watermarks)\./],
  ['youtube.live', /\.liveBroadcasts\./],
  ['youtube.engage', /\.videos\.rate$/, /\.subscriptions\.insert$/],
  ['youtube.report', /\.reportAbuse$/, /\.abuseReports\./],
]);

// Without content, which only the upload paths take, these do nothing.
export const typed = allBut(
  /^POST .*\/(captions|videos|playlistImages|channelBanners\/insert|(thumbnails|watermarks)\/set)$/,
);
