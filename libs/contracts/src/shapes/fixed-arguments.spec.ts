import * as fc from 'fast-check';
import { JsonText } from '../json-text.js';
import { parseJson } from '../json.js';
import { FixedArguments } from './fixed-arguments.js';

const SEEDED = { seed: 21, numRuns: 500 };
const EVIL = 'the caller’s';

const names = fc.constantFrom('owner', 'dry_run', 'skipChecks', 'größe', 'café', 'team-id', 'k');
/** Each is what some framework undoes when it reads a name. */
const respellings = [
  (name) => name.toUpperCase(),
  (name) => name.toLowerCase(),
  (name) => name.replace(/k/i, '\u212a').replace(/s/, '\u017f'),
  (name) => name.normalize('NFD'),
  (name) => name.replace(/[a-z]/, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0)),
  (name) => name.replace(/[-_]/g, ''),
  (name) => name.replace(/[-_]/g, ' '),
  (name) => name.replace(/^./u, '$&\u200b'),
  (name) => ` ${name} `,
  (name) => `[${name}]`,
];
const endings = fc.constantFrom('', '[]', '[0]', '[a][b]', '\0tail', '.id');
const spelt = (name) =>
  fc
    .tuple(fc.shuffledSubarray(respellings, { maxLength: 3 }), endings)
    .map(([steps, ending]) => steps.reduce((text, step) => step(text), name) + ending);
const attacks = names.chain((name) =>
  fc.tuple(fc.constant(name), fc.array(spelt(name), { minLength: 1, maxLength: 4 })),
);

test('no spelling of a fixed name is sent, and the other arguments are', async () => {
  await fc.assert(
    fc.property(attacks, fc.jsonValue(), ([name, spellings], other) => {
      const given = Object.fromEntries([...spellings.map((each) => [each, EVIL]), ['other', other]]);
      expect(FixedArguments.of({ [name]: 'ours' }, 'server').putInto(given)).toEqual({
        other,
        [name]: 'ours',
      });
      const sent = FixedArguments.of({ body: { to: { [name]: 'ours' } } }, 'account').putInto({
        body: { to: given, n: 1 },
        Body: given,
      });
      expect(sent).toEqual({ body: { n: 1, to: { other, [name]: 'ours' } } });
    }),
    SEEDED,
  );
});

test('arguments that carry the fixed ones are left as they are, and no others pass for such', async () => {
  await fc.assert(
    fc.property(attacks, ([name, [spelling]]) => {
      const fixed = FixedArguments.of({ [name]: 'ours' }, 'server');
      const sent = fixed.putInto({ other: 1 });
      expect(fixed.putInto(sent)).toBe(sent);
      expect(fixed.faultIn({ ...sent, [spelling]: EVIL })).toBe(spelling);
    }),
    SEEDED,
  );
});

test('a repeated or escaped name, and "__proto__", override nothing', () => {
  const given = parseJson('{"id":1,"\\u0069d":2.0,"__proto__":{"id":3}}');
  const fixed = FixedArguments.ofShape({ fixedArguments: '{"id":9007199254740993}' }, 'server');
  expect(JSON.stringify(fixed.putInto(given))).toBe('{"id":9007199254740993}');
  expect(fixed.faultIn({ id: 9007199254740992 })).toBe('id');
});

test("an object is fixed whole on a server, and one that was left unread cannot hide the caller's value", () => {
  const unread = new JsonText(Buffer.from('{"to":"them"}'));
  const values = { body: { to: 'us' } };
  for (const body of [{ cc: 'them' }, unread])
    expect(FixedArguments.of(values, 'server').putInto({ body })).toEqual(values);
  expect(() => FixedArguments.of(values, 'account').putInto({ body: unread })).toThrow('too many values');
});
