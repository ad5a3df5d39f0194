import { ALL, graphOperations } from '../formats/graph-csdl.mjs';
import { byGraphPath } from './shared/graph.mjs';
import { allBut, destructive, read, unmapped, write } from './shared/rules.mjs';

const ATTACHMENTS = 'List Create Get GetContent Delete';
const messages = (parent) => ({
  [`${parent}/messages`]: `${ALL} GetContent`,
  [`${parent}/messages/attachments`]: ATTACHMENTS,
});
const events = (parent) => ({
  [`${parent}/calendarView`]: 'List',
  [`${parent}/events`]: ALL,
  [`${parent}/events/instances`]: 'List',
  [`${parent}/events/attachments`]: ATTACHMENTS,
});
const contacts = (parent) => ({
  [`${parent}/contacts`]: ALL,
  [`${parent}/contacts/photo`]: 'Get GetContent SetContent',
});

export const operations = (files) =>
  graphOperations(files, {
    me: 'Get',
    ...messages('me'),
    'me/mailFolders': ALL,
    ...messages('me/mailFolders'),
    'me/mailFolders/childFolders': 'List Create',
    'me/mailFolders/messageRules': ALL,
    'me/inferenceClassification/overrides': 'List Create Update Delete',
    'me/mailboxSettings': 'Get Update',
    'me/mailboxSettings/automaticRepliesSetting': 'Get',
    'me/mailboxSettings/language': 'Get',
    'me/mailboxSettings/timeZone': 'Get',
    'me/mailboxSettings/workingHours': 'Get',
    'me/outlook': 'Get',
    'me/outlook/masterCategories': ALL,
    ...events('me'),
    'me/calendar': 'Get Update',
    ...events('me/calendar'),
    'me/calendar/calendarPermissions': ALL,
    'me/calendars': ALL,
    ...events('me/calendars'),
    'me/calendars/calendarPermissions': ALL,
    'me/calendarGroups': ALL,
    'me/calendarGroups/calendars': ALL,
    ...events('me/calendarGroups/calendars'),
    ...contacts('me'),
    'me/contactFolders': ALL,
    ...contacts('me/contactFolders'),
    'me/contactFolders/childFolders': 'List Create',
    'me/people': 'List',
  });

export const classify = byGraphPath([
  unmapped(
    // These send mail and do more than Mail.Send says: rules that forward, automatic replies, a cancellation's text.
    /^(POST|PATCH) .*\/(messageRules|mailboxSettings)/,
    /^POST .*\/cancel$/,
    // Deep spellings of what can be reached by a shorter path.
    /\/(calendarView|instances|childFolders)\/\*\//,
  ),
  write(
    'Mail.Send',
    'Send, reply and forward, and answer or forward invitations',
    /^POST .*\/(sendMail|send|reply|replyAll|forward|accept|tentativelyAccept|decline)$/,
  ),
  read('People.Read', 'List the people a user deals with', /^GET \/me\/people$/),
  read(
    'MailboxSettings.Read',
    'Read settings, rules and categories',
    /^GET .*\/(mailboxSettings|messageRules|outlook|inferenceClassification)/,
  ),
  destructive(
    'MailboxSettings.Delete',
    'Delete rules, categories and Focused Inbox overrides',
    /^DELETE .*\/(messageRules|outlook|inferenceClassification)/,
  ),
  write(
    'MailboxSettings.ReadWrite',
    'Create and change categories and Focused Inbox overrides',
    /^(POST|PATCH) \/me\/(outlook|inferenceClassification)/,
  ),
  read(
    'Mail.Read',
    'Read messages, attachments and folders',
    /^GET \/me\/(messages|mailFolders)/,
    /^POST \/me\/(getMailTips|translateExchangeIds)$/,
  ),
  destructive(
    'Mail.Delete',
    'Delete messages, attachments and folders',
    /^DELETE \/me\/(messages|mailFolders)/,
    /^POST \/me\/(messages|mailFolders).*\/permanentDelete$/,
  ),
  write(
    'Mail.Move',
    'Move messages and folders, also to Deleted Items',
    /^POST \/me\/(messages|mailFolders).*\/move$/,
  ),
  write(
    'Mail.ReadWrite',
    'Write drafts, and flag, copy and change messages and folders',
    /^PATCH \/me\/(messages|mailFolders)/,
    /^POST .*\/(messages|mailFolders)(\/\*\/(attachments(\/createUploadSession)?|childFolders|copy|create(Reply|ReplyAll|Forward)))?$/,
  ),
  read(
    'Calendars.Read',
    'Read calendars, events and free times',
    /^GET \/me\/(calendar|events|reminderView)/,
    /^POST .*\/(getSchedule|findMeetingTimes)$/,
  ),
  destructive('Calendars.Share', 'Change who can see or edit a calendar', /\/calendarPermissions/),
  destructive(
    'Calendars.Delete',
    'Delete calendars, events and their attachments',
    /^DELETE \/me\/(calendar|events)/,
    /^POST \/me\/(calendar|events).*\/permanentDelete$/,
  ),
  write(
    'Calendars.ReadWrite',
    'Create and change calendars and events. Attendees get the event by mail',
    /^PATCH \/me\/(calendar|events)/,
    /^POST .*\/(calendars|calendarGroups|events)(\/\*\/(attachments(\/createUploadSession)?|\w+Reminder))?$/,
  ),
  read('Contacts.Read', 'Read contacts and their folders', /^GET \/me\/contact/),
  destructive(
    'Contacts.Delete',
    'Delete contacts and their folders',
    /^DELETE \/me\/contact/,
    /^POST \/me\/contact.*\/permanentDelete$/,
  ),
  write(
    'Contacts.ReadWrite',
    'Create and change contacts and their folders',
    /^(PATCH|PUT) \/me\/contact/,
    /^POST \/me\/(contactFolders\/\*\/)?(contacts|contactFolders|childFolders)$/,
  ),
]);

export const typed = allBut();
