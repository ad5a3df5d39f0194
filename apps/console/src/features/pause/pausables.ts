import type { Agent, Person } from '../../api/api-types.js';
import type { Answer } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import type { Pausable } from './pause-controls.js';

export const pausableAgent = (agent: Agent): Pausable => ({
  ...agent,
  patch: (workspace, body) => request(workspace, 'PATCH /agents/{name}', { name: agent.name, body }),
});

export const pausablePerson = (person: Person): Pausable => ({
  ...person,
  name: person.email,
  patch: (workspace, body) => request(workspace, 'PATCH /people/{person}', { person: person.id, body }),
});

export const pausableWorkspace = (found: Answer<'GET /'>): Pausable => ({
  ...found,
  name: `The workspace ${found.name}`,
  patch: (workspace, body) => request(workspace, 'PATCH /', { body }),
});
