import { readdirSync, readFileSync } from 'node:fs';

const features = (...names) => names.map((name) => `features/${name}`);

/** The folders of a project from top to bottom. A folder imports only those beside and below it. */
const layers = {
  'apps/cli': [
    ['commands'],
    ['file-tests'],
    ['audit', 'completion', 'import', 'workspace-file'],
    ['api'],
    ['terminal'],
  ],
  'apps/console': [
    ['app'],
    ['pages'],
    ['layout'],
    features('overview', 'capabilities', 'agents', 'groups', 'operator-keys', 'providers', 'sso'),
    features('servers', 'accounts', 'people', 'approvals', 'audit', 'slack', 'webhooks', 'workspace'),
    features('connections', 'grants', 'inspections', 'keys', 'marks', 'quotas', 'shapes', 'sinks', 'trial'),
    features('pause', 'policy', 'session'),
    ['components'],
    ['api', 'text'],
  ],
  'apps/launcher': [
    ['commands'],
    ['demo', 'deployment'],
    ['stack', 'first-use'],
    ['servers'],
    ['provisioning'],
    ['home'],
    ['processes', 'programs'],
    ['system'],
  ],
  'services/registry': [
    // Other faces on the features below.
    ['authoring', 'console', 'graphql', 'signing-keys'],
    // The features, each with its routes: first those that build on other features.
    ['agents', 'approvals', 'expiries', 'grants', 'marks', 'oauth', 'shapes', 'sign-in'],
    ['policy', 'sso'],
    ['accounts', 'personal-connections', 'providers', 'quotas', 'rules', 'servers', 'slack', 'webhooks'],
    [
      'audit',
      'groups',
      'inspections',
      'keys',
      'live',
      'operator-keys',
      'people',
      'sinks',
      'trials',
      'workspaces',
    ],
    // What several features share.
    ['hosting', 'status'],
    ['authentication', 'catalogues', 'connections', 'sessions', 'targets'],
    ['endings'],
    ['changes', 'secrets'],
    ['http', 'tables'],
    ['access', 'migrations'],
  ],
  'services/audit': [
    ['proof', 'search', 'sinks'],
    ['chain'],
    ['activity', 'payloads', 'terms', 'migrations'],
  ],
  'services/discovery': [['documents', 'refresh'], ['catalogue'], ['mending', 'migrations']],
  'services/runner': [['processes'], ['packages'], ['proxy'], ['reports', 'sandbox', 'storage']],
  'services/mcp-edge': [
    ['ingress', 'mcp', 'platform', 'proxy'],
    ['legacy', 'modern'],
    ['streams'],
    ['messages', 'oauth'],
    ['http'],
  ],
  'services/executor': [
    ['controllers', 'edge-storage', 'sinks'],
    ['platform', 'explain', 'slack'],
    ['pipeline'],
    ['approvals', 'listing', 'quotas', 'tasks', 'webhooks'],
    ['backends'],
    ['sessions', 'stored', 'oauth'],
    ['clients', 'health', 'identity', 'inspection', 'marks'],
    ['calls'],
    ['catalogues', 'workloads'],
    ['callers', 'translation', 'migrations'],
  ],
};

const projects = ['apps', 'libs', 'services'].flatMap((group) =>
  readdirSync(group).map((name) => ({
    root: `${group}/${name}`,
    uses: JSON.parse(readFileSync(`${group}/${name}/project.json`, 'utf8')).implicitDependencies ?? [],
  })),
);
const anyOf = (names) => `(${names.join('|')})`;
const forbid = (name, comment, from, to, scope = 'module') => ({
  name,
  comment,
  severity: 'error',
  scope,
  from,
  to,
});

export default {
  forbidden: [
    forbid('no-circle-of-folders', 'Imports point one way.', {}, { circular: true }, 'folder'),
    forbid('no-circle-of-files', 'Imports point one way.', {}, { circular: true }),
    forbid(
      'resolvable',
      'An import that leads nowhere would escape every other rule.',
      {},
      { couldNotResolve: true, path: '^[.#]' },
    ),
    ...projects.map(({ root, uses }) =>
      forbid(
        'declared-projects-only',
        'A project imports only those in its project.json. Services share code through libs/.',
        { path: `^${root}/` },
        {
          path: '^(apps|libs|services|tools|e2e)/',
          pathNot: [`^${root}/`, ...uses.map((name) => `^(apps|libs|tools)/${name}/`)],
        },
      ),
    ),
    ...Object.entries(layers).flatMap(([root, rows]) => [
      ...rows
        .slice(1)
        .map((folders, index) =>
          forbid(
            'no-import-from-above',
            'See the layers in .dependency-cruiser.mjs.',
            { path: `^${root}/src/${anyOf(folders)}/` },
            { path: `^${root}/src/${anyOf(rows.slice(0, index + 1).flat())}/` },
          ),
        ),
      forbid(
        'folder-has-a-layer',
        'Add the folder to the layers in .dependency-cruiser.mjs.',
        { path: `^${root}/src/[^/]+/`, pathNot: `^${root}/src/${anyOf(rows.flat())}/` },
        {},
      ),
    ]),
  ],
  options: {
    // An import of a type ties two folders together as much as any other.
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    exclude: ['\\.spec\\.ts$', 'node_modules'],
  },
};
