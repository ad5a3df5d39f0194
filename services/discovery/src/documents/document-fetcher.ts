import { ToolgateError } from '#contracts/errors';
import { decodeBody } from '#upstream/egress/content-coding';
import { discard, type Egress, readBody } from '#upstream/egress/egress';

const MAX_REDIRECTS = 5;
const TIMEOUT_SECONDS = 30;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const headers = { accept: 'application/json, application/yaml;q=0.9, */*;q=0.8' };

interface Fetched {
  body: Buffer;
  /** Where redirects have led. */
  url: string;
}

/**
 * Nothing of ours is sent, so a redirect may lead to another origin, which passes the guard like the first. No error
 * has more of a URL than its host, since the rest may be a secret.
 */
export async function fetchDocument(egress: Egress, given: string, maxBytes: number): Promise<Fetched> {
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    return await follow(egress, new URL(given), maxBytes, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ToolgateError('upstream_timeout', `The document did not come within ${TIMEOUT_SECONDS} s.`);
  }
}

async function follow(egress: Egress, first: URL, maxBytes: number, signal: AbortSignal): Promise<Fetched> {
  for (let [url, redirects] = [first, 0]; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await egress.send(url, { method: 'GET', headers, signal });
    const { location, 'content-encoding': coding } = response.headers;
    if (response.statusCode === 200) {
      const body = coding ? decodeBody(response.body, String(coding)) : response.body;
      const tooLarge = new ToolgateError(
        'upstream_too_large',
        `The document is larger than ${maxBytes} bytes.`,
      );
      return { body: await readBody({ ...response, body }, maxBytes, () => tooLarge), url: url.href };
    }
    discard(response);
    if (!REDIRECTS.has(response.statusCode) || typeof location !== 'string')
      throw refusedBy(url, response.statusCode);
    const next = URL.parse(location, url.href);
    if (next?.protocol !== 'https:' && next?.protocol !== url.protocol)
      throw new ToolgateError('upstream_failed', `${url.host} redirected to an address that is not HTTPS.`);
    url = next;
  }
  throw new ToolgateError('upstream_failed', `${first.host} redirected more than ${MAX_REDIRECTS} times.`);
}

function refusedBy({ host }: URL, status: number): ToolgateError {
  const advice =
    status === 401 || status === 403
      ? ' Toolgate sends no credential for a document: import it as a file.'
      : '';
  return new ToolgateError('upstream_failed', `${host} answered with the status ${status}.${advice}`);
}
