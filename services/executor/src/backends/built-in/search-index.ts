import MiniSearch from 'minisearch';
import type { Pace } from '#contracts/large-json/pace';
import { memberOf, membersOfSmall, textOf } from '#contracts/large-json/split-json';
import type { Connection } from '#contracts/state';
import type { Item } from '../../catalogues/item.js';
import { tokenize } from '../../catalogues/tokenize.js';

const MAX_INDEXED_TEXT = 2000;
/** What MiniSearch takes for a document, for a word that is new to a field, and for each word in each document. */
const BYTES_PER = { document: 300, word: 600, occurrence: 40 };
/** How many tools are ranked when there is no room for an index of them all. */
const MAX_CANDIDATES = 200;

const fields = ['name', 'title', 'description', 'parameters', 'server'] as const;
type Document = Record<(typeof fields)[number] | 'id', string>;

export interface Searched {
  connection: Connection;
  tools: Iterable<Item>;
}

/** Ranks tools by words, with BM25. */
export class SearchIndex {
  /** About how much memory it takes. */
  size = 0;
  private readonly engine = new MiniSearch<Document>({ fields: [...fields], tokenize });

  /** It stops adding tools once it has more than `maxBytes`. */
  static async of(documents: Iterable<Document>, maxBytes: number, pace: Pace): Promise<SearchIndex> {
    const index = new SearchIndex();
    const known = fields.map(() => new Set<string>());
    for (const document of documents) {
      if (index.size > maxBytes) break;
      index.engine.add(document);
      index.size += BYTES_PER.document;
      for (const [at, field] of fields.entries()) {
        const [words, seen] = [new Set(tokenize(document[field])), known[at]!];
        const before = seen.size;
        for (const word of words) seen.add(word);
        index.size +=
          document[field].length + words.size * BYTES_PER.occurrence + (seen.size - before) * BYTES_PER.word;
      }
      await pace.step();
    }
    return index;
  }

  /** Names, best first. It adds up one word at a time as MiniSearch would, so that a long query holds nobody up. */
  async search(query: string, isVisible: (name: string) => boolean, pace: Pace): Promise<string[]> {
    const found = new Map<string, { score: number; words: number }>();
    for (const word of wordsOf(query)) {
      const matches = this.engine.search(word, {
        tokenize: (text) => [text],
        filter: ({ id }) => isVisible(id as string),
        boost: { name: 4, title: 2 },
        prefix: word.length > 2,
        fuzzy: word.length > 4 && 0.2,
      });
      for (const { id, score } of matches) {
        const sum = found.get(id as string);
        found.set(id as string, { score: score + (sum?.score ?? 0), words: 1 + (sum?.words ?? 0) });
      }
      await pace.step();
    }
    return [...found]
      .sort(([, one], [, other]) => other.score * other.words - one.score * one.words)
      .map(([name]) => name);
  }
}

export function* documentsOf(servers: Searched[]): Generator<Document> {
  for (const { connection, tools } of servers) {
    const server = `${connection.label} ${connection.name} ${connection.description}`;
    for (const { exposedName: id, target, bytes, shaping } of tools) {
      const text = (name: string): string => startOf(textOf(memberOf(bytes, name)) ?? '');
      const name = startOf(shaping?.name ?? target.name);
      yield {
        id,
        name,
        title: text('title'),
        description: text('description'),
        parameters: parametersOf(bytes),
        server,
      };
    }
  }
}

/** Goes through all the tools without an index, and keeps those that contain most of the query's words. */
export async function candidatesFor(query: string, servers: Searched[], pace: Pace): Promise<Document[]> {
  const words = wordsOf(query);
  let best: { document: Document; score: number }[] = [];
  const trim = (): void => {
    best = best.sort((one, other) => other.score - one.score).slice(0, MAX_CANDIDATES);
  };
  await pace.each(documentsOf(servers), (document) => {
    const [name, text] = [
      document.name.toLowerCase(),
      fields
        .map((field) => document[field])
        .join(' ')
        .toLowerCase(),
    ];
    const score = words.reduce(
      (sum, word) => sum + Number(text.includes(word)) + Number(name.includes(word)),
      0,
    );
    if (score > 0 && best.push({ document, score }) >= 2 * MAX_CANDIDATES) trim();
  });
  trim();
  return best.map(({ document }) => document);
}

/** A copy, because a slice of a text keeps all of it in memory. */
function startOf(text: string): string {
  return text.length > MAX_INDEXED_TEXT ? Buffer.from(text.slice(0, MAX_INDEXED_TEXT)).toString() : text;
}

function wordsOf(query: string): string[] {
  return [...new Set(tokenize(query).map((word) => word.toLowerCase()))];
}

function parametersOf(definition: Buffer): string {
  let names = '';
  for (const [key] of membersOfSmall(memberOf(memberOf(definition, 'inputSchema'), 'properties')))
    if ((names += `${textOf(key)} `).length > MAX_INDEXED_TEXT) break;
  return startOf(names);
}
