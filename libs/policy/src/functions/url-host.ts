/** A scheme, a host and perhaps a port, then the end or what starts a path. No user, backslash, escape or space. */
const PLAIN_START = /^[a-z][a-z\d+.-]*:\/\/([\w.-]+|\[[\da-f:.]+\])(?::\d*)?(?:$|[/?#])/i;

/** In lower case, without a final dot. Undefined where two parsers could find different hosts. */
export function urlHost(url: string): string | undefined {
  const written = PLAIN_START.exec(url)?.[1]!.toLowerCase();
  // The parser rewrites the other ways to spell an address, such as 0x7f.1.
  const isPlain = written && !/\p{Cc}/u.test(url) && URL.parse(`http://${written}`)?.hostname === written;
  return isPlain ? written.replace(/\.$/, '') : undefined;
}
