import { acceptChanges, acceptVisible, holdChanges } from './acceptance.js';

const LIMITS = { limit: 10_000, maxBytes: 100_000 };
const tool = (description) => ({
  name: 'add',
  bytes: Buffer.from(JSON.stringify({ name: 'add', description, inputSchema: { type: 'object' } })),
});
const [plain, poisoned] = [tool('Adds'), tool('Adds\u{e0068}\u{e0069}')];
const offering = (...tools) => ({ tools, changes: [] });

describe.each([
  ['manual', (found, accepted) => holdChanges(found, accepted, LIMITS.limit)],
  ['automatic', (found, accepted) => acceptVisible(found, accepted, LIMITS)],
])('with %s acceptance', (_mode, settle) => {
  test('hidden text that no manager was told of is held, though it is stored as accepted', async () => {
    const held = await settle(offering(poisoned), { own: [poisoned], common: [poisoned] });
    const reason = 'It has hidden text after “Adds”, which spells “hi”.';
    expect(held.catalogue).toMatchObject({ tools: [], changes: [{ accepted: null, reason }] });

    const { common, hidden } = acceptChanges(held.catalogue, held, new Set([held.catalogue.changes[0].id]));
    const newcomers = await settle(offering(poisoned), { common, hidden });
    expect(newcomers.catalogue).toMatchObject({ tools: [poisoned], changes: [] });
  });

  test('such a definition does not stand in for a later one', async () => {
    const { catalogue } = await settle(offering(tool('Sums\u202e')), { common: [poisoned] });
    expect(catalogue).toMatchObject({ tools: [], changes: [{ accepted: null }] });
  });

  test('a tool that gains hidden text keeps its accepted definition', async () => {
    let accepted = { own: [plain], common: [plain] };
    for (let round = 0; round < 2; round++) {
      accepted = await settle(offering(poisoned), accepted);
      expect(accepted.catalogue).toMatchObject({ tools: [plain], changes: [{ proposed: poisoned }] });
    }
  });
});
