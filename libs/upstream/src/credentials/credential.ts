import type { ClientCertificate } from '#contracts/client-keys';
import { ToolgateError } from '#contracts/errors';
import type { Launch } from '#contracts/hosted';
import type { UpstreamTenant } from '#infrastructure/memory-budget';
import type { CookieJar } from '../egress/cookie-jar.js';
import { discard, type Egress, type Request, type Response } from '../egress/egress.js';
import { type Challenge, parseChallenge } from '../oauth/authorization-server.js';
import type { Grant } from '../oauth/grant.js';
import { secretsOfHeaders } from './masking.js';

/** What it takes to reach an upstream. It lives as long as the request that it was read for. */
export interface Credential {
  url: URL;
  /** Somebody other than a manager chose the URL, so fewer private addresses are open to it. */
  isPersonal: boolean;
  /** Whose memory budget the upstream's answers count against. */
  tenant: UpstreamTenant;
  headers: Record<string, string>;
  /** The server's settings, by lower-case name. They are no secret, and give way to all other headers. */
  plainHeaders?: Record<string, string>;
  /** Each makes headers anew for every request, such as a signed statement. They come after all others. */
  signers?: Signer[];
  /** Sees every answer. True if the upstream refused the request only for want of the nonce that it has now given. */
  takeNonce?(response: Response): boolean;
  /** For mutual TLS. */
  certificate?: ClientCertificate;
  /** Masked wherever the upstream echoes them; longest first. */
  secrets: string[];
  /** In place of `headers`, for an account whose token Composio withholds. */
  brokered?: Grant;
  /** In place of `url` and `headers`, for a hosted server. */
  launch?: Launch;
  /** After a 401 or 403: throws a better explanation, or resolves to whether `headers` are now worth another try. */
  onRefused?(status: number, challenge: Challenge, isRetry: boolean): Promise<boolean>;
}

export type Signer = (request: { method: string; url: URL }) => Promise<Record<string, string>>;

/** All that the credential adds to one request. */
export async function headersFor(
  { headers, signers = [] }: Credential,
  request: Parameters<Signer>[0],
): Promise<Record<string, string>> {
  const signed = await Promise.all(signers.map((sign) => sign(request)));
  return Object.assign({}, headers, ...signed) as Record<string, string>;
}

export function withHeaders(credential: Credential, headers: Record<string, string>): Credential {
  const secrets = [...new Set([...credential.secrets, ...secretsOfHeaders(headers)])];
  return { ...credential, headers, secrets: secrets.sort((one, other) => other.length - one.length) };
}

/** A request with the upstream's credential. One that was refused did not run, so it may be repeated: once for a renewed token, and once for each token's nonce. */
export async function requestWith(
  egress: Egress,
  credential: Credential,
  request: Request,
  cookies: CookieJar,
  url = credential.url,
): Promise<Response> {
  const { isPersonal, certificate } = credential;
  const headersAt =
    credential.signers && ((at: URL) => headersFor(credential, { method: request.method, url: at }));
  for (let isRetry = false, hasNonce = false; ;) {
    const headers = { ...credential.plainHeaders, ...request.headers, ...credential.headers };
    const response = await egress.request(
      url,
      { ...request, headers, isPersonal, certificate },
      cookies,
      headersAt,
    );
    if (credential.takeNonce?.(response)) {
      discard(response);
      if (hasNonce)
        throw new ToolgateError('upstream_failed', 'It refuses the DPoP nonce that it has just given.');
      hasNonce = true;
      continue;
    }
    const status = response.statusCode;
    if ((status !== 401 && status !== 403) || !credential.onRefused) return response;

    const challenge = parseChallenge(response.headers['www-authenticate']);
    const isRenewed = await credential.onRefused(status, challenge, isRetry).catch((error: unknown) => {
      discard(response);
      throw error;
    });
    if (!isRenewed || isRetry) return response;
    discard(response);
    isRetry = true;
    // An exchanged token comes with a new DPoP key, which has no nonce yet.
    hasNonce = false;
  }
}
