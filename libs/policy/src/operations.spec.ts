import * as fc from 'fast-check';
import { providerSchema } from '#contracts/provider';
import { restrictsNothing } from './conditional-allow.js';
import { judge } from './decide.js';
import { EndpointMap } from './http/endpoint-map.js';
import { targetOfWritten } from './http/request-target.js';
import { demandsOf } from './quota-demands.js';
import { accountContext, readLabelled, readTarget, showTarget } from './written-target.js';

const provider = providerSchema.parse({
  ...{ id: 'pets', name: 'Pets', hosts: ['pets.test'], apiKey: {}, batch: ['/batch'] },
  scopes: { 'pets.read': { risk: 'read' }, 'pets.write': { risk: 'write' } },
  endpoints: {
    'GET /pets/{id}': { scope: 'pets.read', name: 'getPet' },
    'GET /pets/export': { scope: 'pets.read', name: 'exportPets' },
    'POST /pets': { scope: 'pets.write', name: 'addPet' },
    'POST /upload/pets': { scope: 'pets.write', name: 'addPet' },
    'PUT /pets/{id}': { scope: 'pets.write', name: 'constructor' },
    'PATCH /pets/{id}': { scope: 'pets.write' },
  },
});
const rule = (target, effect, condition = null) => ({
  ...{ id: `${target} ${effect}`, connectionId: 'c', target, effect, condition },
});

function situation(request, rules = [], { riskClasses = {}, heldOperations } = {}) {
  const connection = {
    ...{ id: 'c', kind: 'account', workspace: 'w', url: 'https://pets.test', enabled: true },
    ...{ availability: 'everyone', allowedTools: null, riskClasses, formerRiskClasses: {} },
  };
  return {
    workspace: { id: 'w', defaultEffect: 'allow' },
    principal: { workspace: 'w', key: { kind: 'agent' }, agent: { id: 'a', kind: 'bound' }, groups: [] },
    ...{ connection, heldOperations, now: 0 },
    ...targetOfWritten(provider, connection, request, {}),
    rulesFor: (target) => rules.filter((each) => each.target === target),
  };
}
const decide = (...args) => judge(situation(...args)).strictest;

test('a rule for an operation holds on each of its endpoints, and on no other', () => {
  const rules = [rule('operation:addPet', 'block')];
  for (const request of ['POST /pets', 'POST /upload/pets/', 'operation:addPet'])
    expect(decide(request, rules)).toMatchObject({
      effect: 'block',
      scope: 'pets.write',
      operation: 'addPet',
    });
  for (const request of ['PUT /pets/1', 'PATCH /pets/1']) expect(decide(request, rules).effect).toBe('allow');
});

test('an operation is narrower than its scope', () => {
  const rules = [rule('scope:pets.write', 'block'), rule('operation:addPet', 'allow')];
  expect(decide('POST /pets', rules).effect).toBe('allow');
  expect(decide('PUT /pets/1', rules).effect).toBe('block');
});

test('no spelling of a path escapes the block of its operation', async () => {
  const letter = (char) => fc.constantFrom(char, char.toUpperCase(), `%${char.charCodeAt(0).toString(16)}`);
  const ending = fc.constantFrom('', '/', '.json', ';a=b', '%20', '.');
  await fc.assert(
    fc.property(fc.tuple(...[...'export'].map(letter)), ending, (letters, end) => {
      const rules = [rule('operation:exportPets', 'block'), rule('operation:getPet', 'allow')];
      expect(decide(`GET /pets/${letters.join('')}${end}`, rules).effect).toBe('block');
    }),
    { seed: 21 },
  );
});

test("an operation's class comes before its scope's", () => {
  const riskClasses = { 'scope:pets.read': 'read', 'operation:exportPets': 'destructive' };
  const rules = [rule('risk:destructive', 'block'), rule('scope:unmapped', 'allow')];
  expect(decide('GET /pets/export', rules, { riskClasses }).effect).toBe('block');
  expect(decide('GET /pets/1', rules, { riskClasses }).effect).toBe('allow');
  expect(decide('POST /batch', rules, { riskClasses })).toMatchObject({ operation: 'exportPets' });
});

test('a batch is decided as every operation, also as a held one', () => {
  const open = rule('scope:unmapped', 'allow');
  expect(decide('POST /batch', [open]).effect).toBe('allow');
  expect(decide('POST /batch', [open, rule('operation:getPet', 'block')]).effect).toBe('block');
  expect(decide('POST /batch', [open], { heldOperations: { getPet: 'x' } }).effect).toBe('review');
});

test('a held operation needs review, whatever allows it', () => {
  const held = { heldOperations: { addPet: 'x' } };
  expect(decide('POST /pets', [rule('operation:addPet', 'allow')], held)).toMatchObject({
    effect: 'review',
    decidedBy: 'changed_definition',
  });
  expect(decide('PUT /pets/1', [], held).effect).toBe('allow');
});

test('a quota counts its operation, and cannot count what a batch hides', () => {
  const quota = { id: 'q', connectionId: 'c', target: 'operation:addPet', sum: null, per: null };
  const amounts = (request) => demandsOf([quota], situation(request)).map(({ amount }) => amount);
  expect(['POST /pets', 'PUT /pets/1', 'POST /batch'].map(amounts)).toEqual([[1], [], [NaN]]);
});

test('an allow with a condition restricts an operation whose scope is blocked', () => {
  const allow = rule('operation:addPet', 'allow', 'args.body.name == "Rex"');
  const named = EndpointMap.of(provider).named(allow.target);
  const isIdle = (...rules) => restrictsNothing(allow, situation('POST /pets', [allow, ...rules]), named);
  expect([isIdle(), isIdle(rule('scope:pets.write', 'block'))]).toEqual([true, false]);
});

describe('as people write it', () => {
  const context = accountContext('pets', provider);

  test.each(['operation:addPet', 'Operation: addpet'])('%s', (written) => {
    expect(showTarget(readTarget(written, context), 'pets')).toBe('operation:addPet');
  });

  test.each(['addPet', 'pets__addPet', 'tool:addPet', 'operation:addPets'])('%s is refused', (written) => {
    expect(() => readTarget(written, context)).toThrow('Did you mean "operation:addPet"?');
  });

  test('a rule of the workspace can name one, and a tool of that name stays a tool', () => {
    for (const stored of ['operation:addPet', 'tool:operation:addPet'])
      expect(readTarget(showTarget(stored, '*'), { label: '*' })).toBe(stored);
  });

  test("the document's own spelling of an id is taken", () => {
    expect(readTarget('operation:repos/get', { ...context, operations: ['repos_get'] })).toBe(
      'operation:repos_get',
    );
  });

  test('it takes no labels', () => {
    expect(() => readLabelled('operation:addPet', context)).toThrow('Labels are set for a scope');
  });
});
