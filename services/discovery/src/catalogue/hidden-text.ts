import { isAscii } from 'node:buffer';
import { type Catalogue, type Definition, listKinds, type Withheld } from '#contracts/catalogue';
import { Pace } from '#contracts/large-json/pace';
import { describeHiddenText } from '#inspection/hidden-in-definition';

/** Why a model should not be given this definition unseen, if there is a reason. */
export async function hiddenTextIn(
  { bytes }: Pick<Definition, 'bytes'>,
  pace: Pace,
): Promise<string | undefined> {
  await pace.step();
  const found = isAscii(bytes) ? undefined : await describeHiddenText(bytes.toString(), pace);
  return found && `It has ${found}.`;
}

/** Only tools can be accepted, so whatever else has hidden text is withheld until the server takes that out. */
export async function withholdHiddenText(found: Catalogue): Promise<Catalogue> {
  const pace = new Pace();
  const catalogue = { ...found, withheld: [...found.withheld] };
  const passes = async (kind: Withheld['kind'], { name, bytes }: Definition): Promise<boolean> => {
    const reason = await hiddenTextIn({ bytes }, pace);
    if (reason) catalogue.withheld.push({ kind, name, reason });
    return !reason;
  };
  for (const kind of listKinds.filter((each) => each !== 'tools')) {
    catalogue[kind] = [];
    for (const definition of found[kind])
      if (await passes(kind, definition)) catalogue[kind].push(definition);
  }
  const handshake = (name: 'instructions' | 'serverInfo'): Promise<boolean> =>
    passes('handshake', { name, bytes: Buffer.from(JSON.stringify(found[name] ?? null)) });
  if (!(await handshake('instructions'))) delete catalogue.instructions;
  if (!(await handshake('serverInfo'))) catalogue.serverInfo = {};
  return catalogue;
}
