import type { IncomingHttpHeaders } from 'node:http';

const KEY = /(?:^|[ =:])(tg_[a-z]+_[\w-]{43})(?=$|:)/;
const JWT = /(?:^|[ =:])(eyJ[\w-]+\.[\w-]+\.[\w-]*)(?=$|:)/;

interface Found {
  key: string;
  header: string;
}

/** A vendor's SDK puts what it takes for its token where the vendor wants it: after "token", in Basic, or in a header of its own. */
export function keyOfSdk(headers: IncomingHttpHeaders): Found | undefined {
  // A proxy in front may add a JWT of its own, so the likelier places come first.
  return find(headers, KEY) ?? find({ authorization: headers.authorization, ...headers }, JWT);
}

function find(headers: IncomingHttpHeaders, pattern: RegExp): Found | undefined {
  for (const [header, value] of Object.entries(headers)) {
    if (header.startsWith('x-toolgate-') || header === 'cookie') continue;
    const basic = /^Basic +(\S+)$/i.exec(String(value))?.[1];
    const key = pattern.exec(basic ? Buffer.from(basic, 'base64').toString() : String(value))?.[1];
    if (key) return { key, header };
  }
  return undefined;
}
