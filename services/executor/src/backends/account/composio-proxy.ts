import { Readable } from 'node:stream';
import { ToolgateError } from '#contracts/errors';
import { objectOf, parseJson } from '#contracts/json';
import type { HttpHeaders } from '#contracts/providers/proxy';
import type { Settings } from '#infrastructure/settings';
import type { Credential } from '#upstream/credentials/credential';
import type { Egress } from '#upstream/egress/egress';
import { withBody } from '../../calls/answer-body.js';
import type { HttpAnswer } from '../../calls/call.js';
import { ComposioBroker } from '../../oauth/composio-broker.js';
import { type AccountRequest, parsedBody } from './account-request.js';
import { kindOfContent } from './headers.js';

/** As long as a call can be. The call's own signal ends it sooner. */
const TIMEOUT_MS = 3600_000;
/** They describe the bytes that Composio was sent, not those that it passes on. */
const FRAMING = new Set(['content-length', 'content-encoding']);

/** For an account whose token Composio withholds: Composio makes the request. Nothing streams this way but a file's download. */
export async function sendThroughComposio(
  { method, url, headers, upload }: AccountRequest,
  credential: Credential,
  egress: Egress,
  settings: Settings,
  signal: AbortSignal,
): Promise<HttpAnswer> {
  const { whole } = upload;
  if (!whole) {
    const limit = `${settings.TOOLGATE_MAX_REQUEST_BYTES} bytes (TOOLGATE_MAX_REQUEST_BYTES)`;
    throw new ToolgateError(
      'request_too_large',
      `Through Composio's proxy, a body can have at most ${limit}.`,
    );
  }
  if (method === 'OPTIONS')
    throw new ToolgateError('invalid_arguments', "Composio's proxy does not send OPTIONS.");

  const type = headers['content-type'];
  const json =
    kindOfContent(type) === 'json' && parsedBody(whole.toString(), type, settings.TOOLGATE_MAX_JSON_DEPTH);
  const content = json
    ? { body: json }
    : whole.length > 0 && { binary_body: { base64: whole.toString('base64'), content_type: type } };
  const parameters = Object.entries(headers)
    .filter(([name]) => name !== 'content-length')
    .map(([name, value]) => ({ type: 'header' as const, name, value }));
  const grant = credential.brokered!;
  const broker = new ComposioBroker(
    grant,
    egress.fetcher(credential, TIMEOUT_MS, settings.TOOLGATE_MAX_RESULT_BYTES),
  );
  const text = await broker
    .proxy(
      {
        connected_account_id: grant.refreshToken,
        endpoint: url.href,
        method: method as 'GET',
        parameters,
        ...content,
      },
      signal,
    )
    .catch(async (error: ToolgateError) => {
      // If the account has lapsed at Composio, this throws the link to connect it again.
      if (signal.aborted) throw signal.reason;
      await credential.onRefused?.(401, {}, false).catch((lapse: ToolgateError) => {
        if (lapse.connect) throw lapse.withRan(error.ran);
      });
      throw error;
    });
  return answerOf(text, credential, egress, settings, signal);
}

async function answerOf(
  text: string,
  { isPersonal }: Credential,
  egress: Egress,
  settings: Settings,
  signal: AbortSignal,
): Promise<HttpAnswer> {
  const invalid = (reason: string): ToolgateError =>
    new ToolgateError('upstream_invalid', reason, { ran: 'yes' });
  let reply;
  try {
    reply = objectOf(parseJson(text, settings.TOOLGATE_MAX_JSON_DEPTH));
  } catch {
    throw invalid("Composio's answer is not JSON, or is nested too deeply.");
  }
  const { status, data, binary_data: file } = reply;
  if (typeof status !== 'number' || status < 200 || status > 599)
    throw invalid("Composio's answer has no status.");
  const headers: HttpHeaders = Object.fromEntries(
    Object.entries(objectOf(reply.headers))
      .map(([name, value]): [string, string] => [name.toLowerCase(), String(value)])
      .filter(([name, value]) => !FRAMING.has(name) && /^[\w-]+:[\x20-\x7e]*$/.test(`${name}:${value}`)),
  );
  if (!file) {
    const content =
      typeof data === 'string' ? data : data === undefined || data === null ? '' : JSON.stringify(data);
    return withBody({ status, headers, body: Readable.from([]) }, Buffer.from(content));
  }

  const address = URL.parse(String(objectOf(file).url));
  const download =
    address &&
    (await egress.send(address, { method: 'GET', headers: {}, signal, isPersonal }).catch(() => undefined));
  download?.body.on('error', () => undefined);
  if (download?.statusCode !== 200) throw invalid('The file that Composio stored could not be fetched.');
  return { status, headers, body: download.body };
}
