import { createRequire } from 'node:module';
import type * as Re2 from 're2js';
import { ToolgateError } from '#contracts/errors';
import type { PatternDetector } from '#contracts/inspections';
import { classWork, expandedLength } from './compile-cost.js';
import type { Detector, Span } from './detector.js';

const MAX_LENGTH = 1000;
const MAX_INSTRUCTIONS = 300;
/** Compiling cannot pause. Each of these takes it about 5 ms. */
const MAX_EXPANDED_LENGTH = 10_000;
const MAX_CLASS_WORK = 2 ** 17;
const ADVICE = 'Write + in place of a large count such as {1,500}, or split it into several patterns';
/** A search costs at worst the program's size times the window's, so a larger program gets a smaller window. */
const INSTRUCTIONS_TIMES_REACH = 100_000;
const MAX_REACH = 4096;
/** After so many matches in one window, the next is first looked for nearby. */
const MANY_MATCHES = 32;
/** An empty match can depend only on whether each neighbour is a word's, a line break, something else or missing. */
const NEIGHBOURS = ['', 'a', ' ', '\n'];

/** Refuses a pattern that is no RE2, that would be found everywhere, or that would keep other calls waiting. */
export function checkPattern(pattern: string): void {
  if (pattern.length > MAX_LENGTH) throw refusal(`is longer than ${MAX_LENGTH} characters`);
  if (expandedLength(pattern) > MAX_EXPANDED_LENGTH)
    throw refusal(
      `is too large: its counts make it longer than ${MAX_EXPANDED_LENGTH} characters. ${ADVICE}`,
    );
  if (classWork(pattern) > MAX_CLASS_WORK)
    throw refusal('is too slow to compile. Use fewer classes such as \\pL, and keep wide ranges out of (?i)');
  const program = compile(pattern);
  const size = program.programSize();
  if (size > MAX_INSTRUCTIONS)
    throw refusal(
      `is too large: it compiles to ${size} instructions, and ${MAX_INSTRUCTIONS} are allowed. ${ADVICE}`,
    );
  for (const before of NEIGHBOURS)
    for (const after of NEIGHBOURS) {
      const match = firstMatch(program, before + after, before.length);
      if (match && match.start === match.end) throw refusal('matches the empty text');
    }
}

export function patternDetector({ name, pattern }: PatternDetector): Detector {
  const program = compile(pattern);
  const size = program.programSize();
  const near = Math.max(size, 32);
  return {
    name,
    reach: Math.min(MAX_REACH, Math.max(size, Math.floor(INSTRUCTIONS_TIMES_REACH / size))),
    *find(text, from) {
      for (let count = 0; from < text.length; count++) {
        // A search may read to the end before it settles for a short match, as `a*b|a` does. That would be quadratic.
        let match =
          count < MANY_MATCHES ? undefined : firstMatch(program, text.slice(0, from + 2 * near), from);
        if (!match || match.end > from + near) match = firstMatch(program, text, from);
        if (!match) return;
        yield match.end > match.start ? match : undefined;
        from = Math.max(match.end, match.start + 1);
      }
    },
  };
}

function firstMatch(program: Re2.RE2JS, text: string, from: number): Span | undefined {
  const matcher = program.matcher(text);
  return matcher.find(from) ? { start: matcher.start(), end: matcher.end() } : undefined;
}

function compile(pattern: string): Re2.RE2JS {
  // The registry imports this file at its start, and most workspaces have no pattern.
  const { RE2JS, RE2JSException } = createRequire(import.meta.url)('re2js') as typeof Re2;
  try {
    return RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    throw refusal(
      `is not valid RE2: ${error.message.replace('error parsing regexp: ', '').replace('(?m)', '')}`,
    );
  }
}

function refusal(flaw: string): ToolgateError {
  return new ToolgateError('invalid_request', `The pattern ${flaw}.`);
}
