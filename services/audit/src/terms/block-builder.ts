import { knownAt, type PairedRow } from './paired-row.js';
import { BLOCK, STRETCH } from './places.js';
import { codeOf, termsOf } from './terms.js';

export interface Posting {
  /** The code of a term. */
  term: number;
  places: number[];
  /**
   * The terms that share a record with it in this block. A pair is noted only with the rarer of its two terms, so that
   * these sets stay small however many agents and people there are.
   */
  partners: Set<number>;
}

/** Gathers what the index says of one block. */
export class BlockBuilder {
  /** Of each stretch, in milliseconds. */
  readonly earliest = Array<number>(BLOCK / STRETCH).fill(Infinity);
  readonly latest = Array<number>(BLOCK / STRETCH).fill(-Infinity);
  /** Many records have the same terms, and the pairs among those are listed once. */
  private readonly alike = new Map<string, { terms: string[]; places: number[] }>();

  add(row: Omit<PairedRow, 'hash'>): void {
    const { now: item } = knownAt(row);
    if (!item) return;
    const [place, time] = [row.sequence % BLOCK, Date.parse(item.time)];
    const stretch = Math.floor(place / STRETCH);
    if (time < this.earliest[stretch]!) this.earliest[stretch] = time;
    if (time > this.latest[stretch]!) this.latest[stretch] = time;

    const terms = termsOf(item);
    const key = JSON.stringify(terms);
    const known = this.alike.get(key);
    if (known) known.places.push(place);
    else this.alike.set(key, { terms, places: [place] });
  }

  postings(): Posting[] {
    const byCode = new Map<number, Posting>();
    const byText = new Map<string, { field: string; posting: Posting }>();
    const addTerm = (text: string): { field: string; posting: Posting } => {
      const term = codeOf(text);
      const posting = byCode.get(term) ?? { term, places: [], partners: new Set() };
      const added = { field: text.slice(0, text.indexOf(':')), posting };
      byCode.set(term, posting);
      byText.set(text, added);
      return added;
    };
    const groups = [...this.alike.values()].map(({ terms, places }) => {
      const group = terms.map((text) => byText.get(text) ?? addTerm(text));
      for (const { posting } of group) for (const place of places) posting.places.push(place);
      return group;
    });
    for (const group of groups) {
      group.sort((one, other) => one.posting.places.length - other.posting.places.length);
      // No search has two values for one filter.
      group.forEach(({ field, posting }, index) => {
        for (let at = index + 1; at < group.length; at++)
          if (group[at]!.field !== field) posting.partners.add(group[at]!.posting.term);
      });
    }
    return [...byCode.values()];
  }
}
