import { isForAuditors } from '../../dist/services/registry/src/access/route-access.js';
import { code, plain, table } from './markdown.mjs';
import { openApiDocument } from './openapi-document.mjs';

const WORKSPACE = '/api/v1/workspaces/{workspace}';
const ROLES = ['member', 'manager', 'admin'];
const WHO = {
  public: ['Anyone', 'A request without any credential'],
  signed_in: ['Signed in', 'A person who has signed in, whatever their role'],
  member: ['Member', 'A member, power user or admin of the workspace'],
  manager: ['Manager', 'A power user or admin of the workspace'],
  admin: ['Admin', 'An admin of the workspace'],
  operator: ['Operator', 'The admin key, or an operator key'],
};

const INTRODUCTION = `# Routes

This page lists every route of the admin API, and who may use it. [Admin API](admin-api.md) explains how to call them,
and \`/api/v1/openapi.json\` on the admin port describes each field.

The last column gives the least that a route asks for. A route may narrow that further: a member, for example, sees and
changes only what is their own. The admin key counts as an admin of every workspace. "Auditor" marks the routes that
are also open to that read-only [role](../guides/access.md).`;

function rowOf({ method, path, summary, 'x-access': access }) {
  const isAudited = ROLES.includes(access) && isForAuditors(method, path.replace(/\{(\w+)\}/g, ':$1'));
  const shown = path.replace(`${WORKSPACE}/`, '/');
  return [code(`${method} ${shown}`), plain(summary), WHO[access][0] + (isAudited ? ', auditor' : '')];
}

export async function routesPage() {
  const operations = Object.entries((await openApiDocument()).paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, each]) => ({ ...each, path, method: method.toUpperCase() })),
  );
  // The probes are no part of the API, and declare neither a summary nor who may use them.
  const routes = operations.filter(({ path }) => path.startsWith('/api/'));
  const isInside = ({ path }) => path.startsWith(`${WORKSPACE}/`);
  const tableOf = (some) => table(['Route', 'What it does', 'Who may'], some.map(rowOf));
  const sections = Map.groupBy(routes.filter(isInside), ({ path }) => path.split('/')[5]);
  return [
    INTRODUCTION,
    table(['Who may', 'Means'], Object.values(WHO)),
    '## Outside a workspace',
    tableOf(routes.filter((route) => !isInside(route))),
    '## In a workspace',
    `These paths follow ${code(WORKSPACE)}.`,
    ...[...sections].flatMap(([name, some]) => [`### /${name}`, tableOf(some)]),
  ];
}
