import type { HttpHeaders } from '#contracts/providers/proxy';

const LINK = /<([^<>]*)>([^<]*)/g;
const RELATIONS = new Set(['next', 'prev', 'first', 'last']);

/** What each hint is called among the headers of common APIs. */
const HINTS = {
  cursor: /(?<!(prev|previous|before)-)cursor$|next-?(page-?)?token$|continuation(-?token)?$/,
  nextPage: /next-?page$/,
  total: /(^|-)total(-?(count|items|results|records))?$/,
  totalPages: /total-?pages$|page-?count$/,
};

export function isPagingHeader(name: string): boolean {
  return name === 'link' || Object.values(HINTS).some((hint) => hint.test(name));
}

/** How to get more of a list, as far as the headers say. A URL among them can be given to `request` as its path. */
export function pagingOf(headers: HttpHeaders, url: URL): Record<string, string> | undefined {
  const paging: Record<string, string> = {};
  for (const [, target, attributes] of String(headers.link ?? '').matchAll(LINK)) {
    const relations = /;\s*rel\s*=\s*(?:"([^"]*)"|(\w+))/i.exec(attributes!)?.slice(1).join('') ?? '';
    const href = URL.parse(target!, url.href)?.href;
    for (const relation of relations.toLowerCase().replace('previous', 'prev').split(' '))
      if (href && RELATIONS.has(relation)) paging[relation] ??= href;
  }
  for (const [hint, pattern] of Object.entries(HINTS)) {
    const value = Object.entries(headers).find(([name, text]) => pattern.test(name) && text !== '')?.[1];
    if (value !== undefined) paging[hint] = String(value);
  }
  return Object.keys(paging).length > 0 ? paging : undefined;
}
