import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  ['calendar.watch', /\.(watch|channels\.stop)$/],
  ['calendar.freebusy', /\.freebusy\.query$/],
  ['calendar.events.readonly', /^GET calendar\.events\./],
  ['calendar.acls.readonly', /^GET calendar\.acl\./],
  ['calendar.readonly', /^GET /],
  ['calendar.acls', /\.acl\./, /\.transferOwnership$/],
  // Clearing a calendar deletes all its events.
  ['calendar.events.delete', /\.events\.delete$/, /\.calendars\.clear$/],
  ['calendar.events', /\.events\.(import|insert|move|patch|quickAdd|update)$/],
  ['calendar.calendars.delete', /\.(calendars|calendarList)\.delete$/],
  ['calendar.calendars', /\.calendars\.(insert|patch|update)$/],
  ['calendar.calendarlist', /\.calendarList\.(insert|patch|update)$/],
]);

export const typed = allBut();
