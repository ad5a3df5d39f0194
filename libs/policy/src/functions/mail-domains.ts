import { isObject } from '#contracts/json';

/** Without "%", "!" and quotes, by which an address can name a second destination. */
const ADDRESS = /^[\p{L}\p{M}\p{N}#$&'*+/=?^_`{|}~.-]+@([a-z\d-]+(?:\.[a-z\d-]+)*)\.?$/iu;
/** One recipient: a quoted name or a comment may hold a comma, and nothing else may. */
const RECIPIENT = /(?:"[^"\\]*"|\([^()\\"]*\)|[^",;()\\])*(?:[,;]|$)/y;
/** Line breaks would start another header, and an encoded word or a look-alike of "@" can hide an address. */
const UNREADABLE = /[\p{Cc}\p{Zl}\p{Zp}\uFE6B\uFF20\u017F\u212A]|=\?/u;

/**
 * The domains of the recipients in a field, in lower case. It is a header's text, a list of those, or an object such
 * as `{ name, email }`. Undefined unless every recipient is beyond doubt.
 */
export function mailDomains(field: unknown): string[] | undefined {
  if (field === null) return [];
  if (typeof field === 'string') return domainsInText(field);
  if (Array.isArray(field)) return joined(field.map(mailDomains));
  if (!isObject(field)) return undefined;
  const { name, displayName, ...others } = field;
  const domains = joined(Object.values(others).map(mailDomains));
  // Some servers take `{ address: name }`.
  const labels = [name, displayName, ...Object.keys(others)];
  // A server may look a bare name up in its directory.
  return domains?.length && labels.every((each) => namesNoOther(each ?? '', domains)) ? domains : undefined;
}

function domainsInText(text: string): string[] | undefined {
  if (UNREADABLE.test(text)) return undefined;
  const recipients: string[] = [];
  for (RECIPIENT.lastIndex = 0; RECIPIENT.lastIndex < text.length;) {
    const recipient = RECIPIENT.exec(text)?.[0];
    if (!recipient) return undefined;
    recipients.push(recipient.replace(/[,;]$/, '').trim());
  }
  return joined(recipients.filter(Boolean).map(domainOfRecipient));
}

function domainOfRecipient(recipient: string): string[] | undefined {
  const bare = recipient.replace(/\([^()]*\)$/, '').trim();
  const address = /<([^<>]*)>$/.exec(bare)?.[1] ?? bare;
  const domain = ADDRESS.exec(address.trim())?.[1]!.toLowerCase();
  const isAlone = recipient.indexOf('<') === recipient.lastIndexOf('<');
  return domain && isAlone && namesNoOther(recipient, [domain]) ? [domain] : undefined;
}

/** A careless server takes an address in a name or a comment for a recipient. */
function namesNoOther(text: unknown, domains: string[]): boolean {
  if (typeof text !== 'string' || UNREADABLE.test(text)) return false;
  return text
    .matchAll(/@([^\s"'<>(),;]*)/g)
    .every(([, domain]) => domains.includes(domain!.toLowerCase().replace(/\.$/, '')));
}

function joined(lists: (string[] | undefined)[]): string[] | undefined {
  return lists.includes(undefined) ? undefined : [...new Set(lists.flat() as string[])];
}
