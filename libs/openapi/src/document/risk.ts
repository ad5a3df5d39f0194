import { shapeOf } from '#contracts/endpoint';
import type { Risk } from '#contracts/state';
import type { ApiOperation } from './operations.js';
import { proseOf, wordsOf } from './text.js';

export interface Classed {
  risk: Risk;
  /** Only if the class is not that of the method. */
  why?: string;
}

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));
/** These count wherever they stand in the id or at the end of the path. */
const DELETING = setOf('delete remove destroy purge revoke');
const DESTROYING = DELETING.union(
  setOf('reset wipe erase drop truncate clear flush terminate kill prune trash uninstall nuke expunge'),
);
/** As the first verb of a name, these are seldom anything but an order. */
const CHANGING = setOf(`create add insert update modify edit rename save send resend submit publish unpublish
  approve reject cancel enable disable activate deactivate restart reboot shutdown execute invoke subscribe
  unsubscribe unregister deregister assign unassign unlock unblock unban suspend unsuspend regenerate rotate
  renew reindex rebuild reload invalidate logout signout toggle increment decrement rollback revert upsert set
  dismiss acknowledge promote demote unfollow unlink detach attach disconnect abort`);
/** These are as often nouns, as in `runs_for_workflow` or "Import status", so they count only before an object, or alone. */
const AMBIGUOUS =
  setOf(`run start stop pause resume trigger launch deploy sync refresh import upload merge move copy
  transfer charge refund pay purchase buy sell book lock block ban archive restore close mark post put patch write
  change apply install upgrade migrate register invite notify grant confirm accept decline retry schedule seed
  join leave follow vote`);
const READING =
  setOf(`get list find search read fetch retrieve show describe query lookup view return check count
  download export preview browse index head watch inspect validate verify estimate calculate is has can`);
/** After a verb, these show that it was a noun: "Reset status". */
const REPORTS = setOf('status history log logs info details detail list progress report reports options of');
const OBJECTS = setOf('a an the all every any this that these your their its one');
const JOINERS = setOf('and or then also');
const LEAD_IN =
  /^(\W|(this|the) (api |rest )?(endpoint|operation|method|call|route|request|api|action)|calling this( \w+)?|use this( \w+)? to|(is |can be )?used to|(allows|enables|lets) (you|users?|the \w+)( to)?|will|also|warning|caution|danger|note|deprecated|\w{3,}(?<!app|supp|rep)ly\b)+/i;

/** APIs in the style of remote procedures delete by POST, and some act on a GET. */
export function riskOf(operation: ApiOperation): Classed {
  const { method } = operation;
  if (method === 'DELETE') return { risk: 'destructive' };
  const isSafe = ['GET', 'HEAD', 'OPTIONS'].includes(method);
  const signs = [...signsOf(operation, isSafe)];
  const destroying = signs.find(([, verb]) => DESTROYING.has(verb));
  const sign = destroying ?? (isSafe ? signs[0] : undefined);
  if (!sign) return { risk: isSafe ? 'read' : 'write' };
  return { risk: destroying ? 'destructive' : 'write', why: `its ${sign[0]} says "${sign[1]}"` };
}

function* signsOf(
  { name = '', path, definition }: ApiOperation,
  isSafe: boolean,
): Generator<[string, string]> {
  const id = wordsOf(name.slice(0, 300));
  const last = wordsOf(shapeOf(path).replace(/\/$/, '').split('/').at(-1)!);
  for (const [place, words] of [
    ['id', id],
    ['path', last],
  ] as const)
    for (const word of words) if (DELETING.has(word) || (!isSafe && word === 'trash')) yield [place, word];

  const [summary = [], description = []] = [definition.summary, definition.description].map(sentencesOf);
  const opening = [summary[0], description[0]].map((words) => stemOf(words?.[0] ?? ''));
  const saysRead = isSafe && opening.some((verb) => READING.has(verb));
  // FastAPI and Spring end an id with the method, which says nothing.
  const own = id.at(-1) === 'get' && !saysRead ? id.slice(0, -1) : id;
  for (const verb of verbsOfName(own, saysRead)) yield ['id', verb];
  const end = wordsOf(path.split('/').findLast((segment) => /^[^{]/.test(segment)) ?? '');
  if (!saysRead && (last.length > 0 || !id.some((word) => READING.has(word))))
    for (const verb of verbsOfName(end, false)) yield ['path', verb];
  const isNamedRead = id.slice(0, -1).some((word) => READING.has(word));
  for (const [place, sentences] of [
    ['summary', summary],
    ['description', description],
  ] as const)
    for (const [at, words] of (isSafe ? sentences : sentences.slice(0, 1)).entries())
      for (const verb of verbsOfSentence(words, at === 0, isNamedRead)) yield [place, verb];
}

/** The first verb of a name, and one that is joined to it, as in `getOrCreateUser`. */
function* verbsOfName(words: string[], saysRead: boolean): Generator<string> {
  const first = words.findIndex((word) => READING.has(word) || isEffect(word) || AMBIGUOUS.has(word));
  const verb = words[first] ?? '';
  const isNoun = READING.has(words.at(-1)!) || REPORTS.has(words.at(-1)!) || (saysRead && first > 0);
  if (!isNoun && (isEffect(verb) || (AMBIGUOUS.has(verb) && first === 0 && !saysRead))) yield verb;
  for (const [at, word] of words.entries()) if (isEffect(word) && JOINERS.has(words[at - 1]!)) yield word;
}

/** After the first sentence an imperative speaks to the reader, as in "Set the limit to 10". */
function* verbsOfSentence(words: string[], isFirst: boolean, isNamedRead: boolean): Generator<string> {
  const isThirdPerson = (word: string): boolean => stemOf(word) !== word;
  for (const [at, word] of words.entries()) {
    const [verb, next = ''] = [stemOf(word), words[at + 1]];
    const hasObject = OBJECTS.has(next);
    if (at === 0) {
      if (!isFirst && !(isThirdPerson(word) && hasObject)) continue;
      const isOrder = hasObject || (!isNamedRead && !REPORTS.has(next));
      if ((isEffect(verb) && isOrder) || (AMBIGUOUS.has(verb) && hasObject)) yield verb;
    } else if (JOINERS.has(words[at - 1]!) && (hasObject || next === 'it' || next === 'them')) {
      // In "Returns the counter and resets it", both verbs have the same subject.
      const lead = words[0]!;
      const isParallel = READING.has(stemOf(lead)) && isThirdPerson(lead) === isThirdPerson(word);
      const isOwn = !words.slice(0, at).some((each) => /^(to|that|which|who|can|you|when|if)$/.test(each));
      if (isFirst && isParallel && isOwn && (isEffect(verb) || verb === 'mark')) yield verb;
    }
  }
}

function isEffect(word: string): boolean {
  return DESTROYING.has(word) || CHANGING.has(word);
}

/** "Deletes" is the verb "delete". "Deleted" is none. */
function stemOf(word: string): string {
  const forms = [word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')];
  return forms.find((form) => isEffect(form) || AMBIGUOUS.has(form) || READING.has(form)) ?? word;
}

function sentencesOf(text: unknown): string[][] {
  return (proseOf(text, 600) ?? '')
    .split(/[.!:]\s|\n(?=[^a-z])/)
    .map((sentence) =>
      wordsOf(sentence.replace(LEAD_IN, '').replace(/\b(log|sign|shut) (out|down)/i, '$1$2')),
    )
    .filter((words) => words.length > 0);
}
