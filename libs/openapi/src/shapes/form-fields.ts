export type Pair = [name: string, value: string];

const BOUNDARY = /^multipart\/[\w.+-]+ *; *boundary=(?:([\w'+.-]{1,70})|"([\w'()+,./:=?-]{1,70})")$/i;
const HEAD =
  /^\r\nContent-Disposition: form-data; name="([^"\\;%\r\n]+)"(?:; filename="[^"\\;\r\n]*")?(?:\r\nContent-Type: [\w.+/-]+(?:; ?charset=utf-8)?)?\r\n\r\n/i;

/** Those of a query or a form. Some servers also split at ";", so what those would find is added. */
export function pairsIn(text: string): Pair[] {
  const split = text.split('&').filter((field) => field.includes(';'));
  return [
    ...new URLSearchParams(
      ['', text, ...split].map((each, at) => (at > 1 ? each.replaceAll(';', '&') : each)).join('&'),
    ),
  ];
}

/** The fields of a multipart body, with their bytes as Latin-1. Nothing for one that servers could read in different ways. */
export function partsIn(body: Buffer, type: string): Pair[] | undefined {
  const [, plain, boundary = plain] = BOUNDARY.exec(type) ?? [];
  if (boundary === undefined) return undefined;
  const [before, ...parts] = body.toString('latin1').split(`--${boundary}`);
  if (before !== '' || !/^--(\r\n)?$/.test(parts.pop() ?? '')) return undefined;
  const pairs = parts.map((part): Pair | undefined => {
    const [head, name] = HEAD.exec(part) ?? [];
    if (!head || !part.endsWith('\r\n')) return undefined;
    return [Buffer.from(name!, 'latin1').toString(), part.slice(head.length, -2)];
  });
  return pairs.every((pair) => pair !== undefined) ? pairs : undefined;
}
