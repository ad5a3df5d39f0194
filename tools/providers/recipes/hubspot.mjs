import { openApiOperations } from '../formats/openapi.mjs';
import { allBut, always, areaKinds, destructive, requestOf, scopeOf, write } from './shared/rules.mjs';

const { content, guarded } = areaKinds((area, action) => `${area}.${action}`);
const VERSION = /\/(v\d|20\d\d-\d\d)(?=\/|$)/;
const DATED_TYPE = /(?<=^\/crm\/objects\/20\d\d-\d\d\/)[\w-]+/;

// A type of record can be given by name or by id (deals, 0-3), so HubSpot's scopes for each type could be got round.
const objects = {
  ...content(
    'crm.objects',
    'CRM records of any type (contacts, companies, deals, tickets, notes) and their associations',
  ),
  delete: destructive(
    'crm.objects.delete',
    'Archive, merge or erase CRM records of any type, or remove associations',
  ),
};
const schemas = content('crm.schemas', 'object types, properties, pipelines and association labels');
const sending = always(
  write('marketing-email.send', 'Send or publish emails, or start sequences for contacts'),
);

const areas = [
  // Credentials, links that act as a contact, and a test type.
  [/ \/(oauth|visitor-identification)|smtp-tokens|staging-tokens|links\/generate|bucket_test/, always()],
  // For developers of apps, who mostly sign in with another kind of key.
  [
    / \/(feature-flags|media-bridge|integrators|meta|crm\/extensions|automation\/actions)|custom-channels/,
    always(),
  ],
  [/ \/(app-)?webhooks/, guarded('webhooks', 'webhook subscriptions and their journal')],
  [/^POST .*(single-send|single-email\/send|emails\/\*\/publish|sequences\/enrollments)$/, sending],
  [
    /^POST \/conversations.*\/messages$/,
    always(write('conversations.send', 'Send a message or comment in a thread')),
  ],
  [
    / \/payments-subscriptions/,
    always(destructive('subscriptions.billing', 'Cancel, pause or resume the billing of a subscription')),
  ],
  [/ \/settings\/users/, guarded('settings.users', 'users, their roles and teams')],
  [
    / \/(settings|tax-rates|forecast-settings|business-units)/,
    content('settings', 'currencies, tax rates and other settings'),
  ],
  [
    /^POST .*(audit-logs\/export|high-usage-report)/,
    always(
      write('account-info.export', 'Order a report of content changes or of heavily associated records'),
    ),
  ],
  [
    / \/(account-info|cms\/audit-logs|crm\/limits)/,
    content('account-info', 'details, limits and audit logs of the account'),
  ],
  // A workflow can send email, call webhooks and delete records.
  [/ \/automation/, guarded('automation', 'workflows and sequences')],
  [/ \/crm\/exports/, always(write('crm.export', 'Start and fetch exports of CRM records'))],
  [/ \/crm\/imports/, content('crm.import', 'imports, which create and change records')],
  [/ \/crm\/lists/, content('crm.lists', 'lists and their members')],
  [/ \/crm\/owners/, content('crm.objects.owners', 'owners')],
  [/ \/crm\/associations\/(definitions|\*\/\*\/(labels|types))/, schemas],
  [/ \/crm(-object-schemas|\/(propert|pipelines|object-library))/, schemas],
  [/ \/(crm\/(objects|associations)|deal-splits)/, objects],
  [/ \/communication-preferences/, content('communication_preferences', 'what contacts are subscribed to')],
  [/ \/conversations/, content('conversations', 'inboxes and their threads')],
  // The link opens a private file without the gateway.
  [
    /\/signed-url$/,
    always(destructive('files.signed_url', 'Get a link that lets anyone open a private file')),
  ],
  [/ \/files/, content('files', 'files and folders')],
  [/ \/cms\/hubdb/, content('hubdb', 'HubDB tables and rows')],
  [
    / \/(cms|url-mappings)/,
    content('content', 'pages, blogs, source code and redirects of the public website'),
  ],
  [/ \/marketing\/forms/, content('forms', 'forms')],
  [/ \/marketing\/emails/, content('marketing-email', 'marketing emails')],
  [/ \/marketing/, content('marketing', 'campaigns and marketing events')],
  [/ \/events/, content('events', 'behavioral events and their definitions')],
  [/ \/scheduler/, content('scheduler', 'meeting links and bookings')],
];

const reads = /^POST .*(\/(read|search|idmapping)$|\/validate\/)/;
const deletes = /\/(archive|purge|delete|gdpr-delete|merge|memberships\/(add-and-)?remove)$/;

const VERBS = { GET: 'get', POST: 'post', PUT: 'set', PATCH: 'update', DELETE: 'delete' };

/** HubSpot's own ids are its paths, with or without an ending. These have only what a tool's name can have. */
function nameOf(method, path) {
  const creates = method === 'POST' && /(s|\{objectType\})$/.test(path);
  const words = path.replace(/\{\+?(.)(\w*)\}/g, (_whole, first, rest) => `by${first.toUpperCase()}${rest}`);
  return (creates ? 'create' : VERBS[method]) + words.replace(/[^\w-]+/g, '_');
}

/** HubSpot's own tags are words such as "Basic". This gives `crm/v3/objects/contacts` or `files/2026-03/files`. */
function tagOf(path) {
  const segments = path
    .replace(/\/(\{|batch\b|search$).*/, '')
    .split('/')
    .slice(1);
  return segments.slice(0, /^\/crm\/v\d\/objects/.test(path) ? 4 : 3).join('/');
}

/**
 * The descriptions require whatever HubSpot's own classes always have: lists that may be empty, paging, and all of a
 * record that is sent whole. A tool would refuse calls that HubSpot takes.
 */
function loosen({ components }) {
  for (const schema of Object.values(components?.schemas ?? {})) {
    const { required = [], properties = {} } = schema;
    const isNeeded = (name) =>
      name === 'inputs' || (properties[name]?.type !== 'array' && !/^(after|limit)$/.test(name));
    schema.required = required.length > 10 ? [] : required.filter(isNeeded);
  }
}

export function operations(files) {
  const all = openApiOperations(files).map((each) => {
    const path = each.path.replace(/\/$/, '').replace(/\{path\}$/, '{+path}');
    loosen(each.describe().document);
    return { ...each, path, name: nameOf(each.method, path), tags: [tagOf(path)] };
  });
  // Each dated version repeats the generic record paths for some forty types.
  const known = new Set(all.map(({ method, path }) => requestOf(method, path)));
  return all.filter(
    ({ method, path }) =>
      !DATED_TYPE.test(path) || !known.has(requestOf(method, path.replace(DATED_TYPE, '*'))),
  );
}

export function classify({ method, path }) {
  return scopeOf(requestOf(method, path.replace(VERSION, '')), { areas, reads, deletes });
}

export const typed = allBut();
