import { shapeOf } from '#contracts/endpoint';
import type { Risk } from '#contracts/state';
import type { ApiOperation } from './operations.js';
import { proseOf, wordsOf } from './text.js';

export interface Classed {
  risk: Risk;
  /** Only if the class is not that of the method. */
  why?: string;
}

interface Sentence {
  /** From its verb on, if it begins with one. */
  words: string[];
  /** It begins with "This endpoint" or the like. */
  hasSubject: boolean;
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
  change apply install upgrade migrate register invite notify grant confirm decline retry schedule seed
  join leave follow vote`);
const READING =
  setOf(`get list find search read fetch retrieve show describe query lookup view return check count
  download export preview browse index head watch inspect validate verify estimate calculate is has can`);
/** After a verb, these show that it was a noun: "Reset status". */
const REPORTS = setOf('status history log logs info details detail list progress report reports options of');
const OBJECTS = setOf('a an the all every any this that these your their its one');
const QUESTIONS = setOf('query queries search');
const CREDENTIALS = setOf('key token password secret');
const JOINERS = setOf('and or then also');
const LEAD_IN =
  /^(\W|(this|the) (api |rest )?(endpoint|operation|method|call|route|request|api|action)|calling this( endpoint)?|use this( \w+)? to|(is |can be )?used to|(allows|enables) [\w ]{1,40}? to|lets you|(this|it|will|also)\b|warning|caution|danger|note|deprecated|\w{3,}(?<!app|supp|rep)ly\b)+/i;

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

function* signsOf(operation: ApiOperation, isSafe: boolean): Generator<[place: string, verb: string]> {
  const { method, name = '', path, definition } = operation;
  const id = wordsOf(name.slice(0, 300));
  const last = wordsOf(shapeOf(path).replace(/\/$/, '').split('/').at(-1)!);
  const isDeleting = (word: string): boolean => DELETING.has(word) || (!isSafe && word === 'trash');
  for (const word of id.filter(isDeleting)) yield ['id', word];
  for (const word of last.filter(isDeleting)) yield ['path', word];
  // It asks about the other methods of its path, and its words are about those.
  if (method === 'OPTIONS') return;

  const prose = {
    summary: sentencesOf(definition.summary),
    description: sentencesOf(definition.description),
  };
  const saysRead =
    isSafe && Object.values(prose).some(([first]) => READING.has(stemOf(first?.words[0] ?? '')));
  // FastAPI and Spring end an id with the method, which says nothing.
  const own = id.at(-1) === 'get' && !saysRead ? id.slice(0, -1) : id;
  const isNamedRead = own.some((word) => READING.has(word));
  for (const verb of verbsOfName(own, saysRead)) yield ['id', verb];
  const end = wordsOf(path.split('/').findLast((segment) => /^[^{]/.test(segment)) ?? '');
  if (!saysRead && (last.length > 0 || !isNamedRead))
    for (const verb of verbsOfName(end, isNamedRead)) yield ['path', verb];
  for (const [place, sentences] of Object.entries(prose))
    for (const [at, sentence] of sentences.slice(0, isSafe ? undefined : 1).entries()) {
      const verb = at === 0 ? openingVerbOf(sentence.words, isNamedRead, end) : laterVerbOf(sentence);
      if (verb) yield [place, verb];
      if (isSafe && (at === 0 || sentence.hasSubject))
        for (const joined of joinedVerbsOf(sentence.words)) yield [place, joined];
    }
}

/** The first verb of a name, and one that is joined to it, as in `getOrCreateUser`. */
function* verbsOfName(words: string[], saysRead: boolean): Generator<string> {
  const first = words.findIndex((word) => READING.has(word) || isEffect(word) || AMBIGUOUS.has(word));
  const verb = words[first] ?? '';
  const readsLater = words.some(
    (word, at) => READING.has(word) && !JOINERS.has(words[at - 1]!) && (saysRead || at === words.length - 1),
  );
  const isPlainOrder = first === 0 && isEffect(verb) && !saysRead;
  const isNoun = !isPlainOrder && (readsLater || REPORTS.has(words.at(-1)!) || (saysRead && first > 0));
  if (!isNoun && (isEffect(verb) || (AMBIGUOUS.has(verb) && first === 0 && !saysRead))) yield verb;
  for (const [at, word] of words.entries()) if (isEffect(word) && JOINERS.has(words[at - 1]!)) yield word;
}

function openingVerbOf(
  [word = '', ...rest]: string[],
  isNamedRead: boolean,
  pathEnd: string[],
): string | undefined {
  const [verb, next = ''] = [stemOf(word), rest[0]];
  const isAbout = (things: Set<string>): boolean => rest.slice(0, 4).some((each) => things.has(each));
  if (verb === 'generate') return isAbout(CREDENTIALS) ? verb : undefined;
  if (/^(run|execute|send|submit)$/.test(verb) && isAbout(QUESTIONS)) return undefined;
  if (DESTROYING.has(verb) && verb !== word && next) return verb;
  const endsPath = verb === word && pathEnd.includes(word) && next !== '' && !REPORTS.has(next);
  const isOrder = !isNamedRead && ((isEffect(verb) && next !== 'of') || endsPath);
  return (isEffect(verb) || AMBIGUOUS.has(verb)) && (OBJECTS.has(next) || isOrder) ? verb : undefined;
}

/** After the first sentence an imperative speaks to the reader, as in "Set the limit to 10". */
function laterVerbOf({ words: [word = '', next = ''], hasSubject }: Sentence): string | undefined {
  const verb = stemOf(word);
  if (verb === word && !hasSubject) return undefined;
  return DESTROYING.has(verb) || ((isEffect(verb) || verb === 'mark') && OBJECTS.has(next))
    ? verb
    : undefined;
}

/** In "Returns the counter and resets it", both verbs have the same subject. */
function* joinedVerbsOf(words: string[]): Generator<string> {
  const lead = words[0]!;
  for (const [at, word] of words.entries()) {
    if (/^(to|that|which|who|can|you|when|if)$/.test(word)) return;
    const [verb, next = ''] = [stemOf(word), words[at + 1]];
    const hasObject = OBJECTS.has(next) || next === 'it' || next === 'them';
    const isParallel = verb === word ? READING.has(lead) : lead.endsWith('s');
    const acts = isEffect(verb) || /^(mark|email|trigger|start)$/.test(verb);
    if (
      JOINERS.has(words[at - 1]!) &&
      isParallel &&
      acts &&
      (hasObject || (verb !== word && DESTROYING.has(verb)))
    )
      yield verb;
  }
}

function isEffect(word: string): boolean {
  return DESTROYING.has(word) || CHANGING.has(word);
}

/** "Deletes" is the verb "delete". "Deleted" is none. */
function stemOf(word: string): string {
  const forms = [word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')];
  return (
    forms.find(
      (form) => isEffect(form) || AMBIGUOUS.has(form) || READING.has(form) || /^(generate|email)$/.test(form),
    ) ?? word
  );
}

function sentencesOf(text: unknown): Sentence[] {
  return (proseOf(text, 600) ?? '')
    .split(/[.!:;]\s|\n(?=[^a-z])/)
    .map((sentence) => ({
      words: wordsOf(sentence.replace(LEAD_IN, '').replace(/\b(log|sign|shut) (out|down)/i, '$1$2')),
      hasSubject:
        /^\W*(calling )?this (\w+ )?(endpoint|operation|call|request|will|also|\w+s)\b/i.test(sentence) &&
        !/^\W*this (parameter|option|flag|field)/i.test(sentence),
    }))
    .filter(({ words }) => words.length > 0);
}
