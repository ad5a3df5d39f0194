import { allBut, byPath, destructive, read, write } from './shared/rules.mjs';

export { notionOperations as operations } from '../formats/notion-sdk.mjs';

// For callers that set a Notion-Version from before data sources.
export const additions = {
  'POST /v1/databases/{database_id}/query': { scope: 'databases.read', name: 'queryDatabase' },
};

// No rule has OAuth, or running and changing Notion's own agents, which can do whatever they have access to.
export const classify = byPath('/v1', [
  read('users.read', 'Read users', /^GET \/users/),
  read('content.search', 'Search pages and data sources', /^POST \/search$/),
  read(
    'content.read',
    'Read pages, blocks and meeting notes',
    /^GET \/(pages|blocks|custom_emojis|async_tasks)/,
    /^POST \/blocks\/meeting_notes\/query$/,
  ),
  write(
    'content.insert',
    'Create pages and meeting notes, and append blocks',
    /^POST \/(pages|blocks\/meeting_notes)$/,
    /^PATCH \/blocks\/\*\/children$/,
  ),
  write(
    'content.update',
    "Edit a block or a page's text, which can also remove content",
    /^PATCH \/(blocks\/\*|pages\/\*\/markdown)$/,
  ),
  destructive('content.delete', 'Trash blocks and pages', /^DELETE \/blocks/),
  // Pages and databases have no DELETE of their own: the update is how they are trashed.
  destructive(
    'pages.update',
    "Change a page's properties, erase its content or trash it",
    /^PATCH \/pages\/\*$/,
  ),
  write('pages.move', 'Move pages', /^POST \/pages\/\*\/move$/),
  read(
    'databases.read',
    'Read and query databases, data sources and views',
    /^GET \/(databases|data_sources|views)/,
    /^POST \/(data_sources\/\*\/query|views\/\*\/queries)$/,
  ),
  write('databases.create', 'Create databases and data sources', /^POST \/(databases|data_sources)$/),
  destructive(
    'databases.update',
    'Change or trash databases, data sources and their columns',
    /^PATCH \/(databases|data_sources)/,
  ),
  destructive('views.delete', 'Delete views and their stored queries', /^DELETE \/views/),
  write('views.write', 'Create and change views', / \/views/),
  read('comments.read', 'Read comments', /^GET \/comments/),
  destructive('comments.delete', 'Delete comments', /^DELETE \/comments/),
  write('comments.write', 'Write and edit comments', / \/comments/),
  read('files.read', 'List uploads', /^GET \/file_uploads/),
  write('files.upload', 'Upload files', /^POST \/file_uploads/),
  read(
    'agents.read',
    "Read Notion's agents and their conversations",
    /^GET \/(agents|threads|sessions)/,
    /^POST \/(agents|threads|sessions).*\/query$/,
  ),
]);

export const typed = allBut();
