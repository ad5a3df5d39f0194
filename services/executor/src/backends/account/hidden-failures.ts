import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { ownerOf } from '#auth/auth-modes';
import { ToolgateError } from '#contracts/errors';
import { authorizationRequired } from '#contracts/grants';
import { objectOf } from '#contracts/json';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { Credential } from '#upstream/credentials/credential';
import { decodeBody } from '#upstream/egress/content-coding';
import { Egress } from '#upstream/egress/egress';
import { quote } from '#upstream/egress/quote';
import { peek } from '../../calls/answer-body.js';
import type { HttpAnswer } from '../../calls/call.js';
import { GrantService } from '../../oauth/grant.service.js';
import { verdictOf } from '../../oauth/refusal-words.js';
import type { AccountCall } from './account-call.js';

const MAX_FAILURE_BYTES = 16 * 1024;

export interface ReadAnswer extends HttpAnswer {
  /** It reports a failure, although its status is 200. */
  hasFailed?: boolean;
  /** The failure is that the token is no good. */
  refusesToken?: boolean;
}

/** Notices the failures that a provider such as Slack reports with the status 200. */
@Injectable()
export class HiddenFailures {
  constructor(
    private readonly settings: Settings,
    private readonly state: StateFollower,
    private readonly egress: Egress,
    private readonly grants: GrantService,
  ) {}

  async read({ connection }: AccountCall, given: HttpAnswer): Promise<ReadAnswer> {
    const { errors } = this.state.index.providerOf(connection);
    const { status, headers } = given;
    const isSmallJson =
      /json/i.test(String(headers['content-type'])) &&
      !(Number(headers['content-length']) > MAX_FAILURE_BYTES);
    if (!errors?.okField || status !== 200 || !isSmallJson) return given;
    const { whole, ...answer } = await peek(given, MAX_FAILURE_BYTES).catch((error: unknown) => {
      if (error instanceof ToolgateError) throw error;
      throw new ToolgateError('upstream_failed', 'Its answer broke off.', { ran: 'yes' });
    });
    const body = whole && (await jsonOf(answer, whole));
    if (objectOf(body)[errors.okField] !== false) return answer;
    return { ...answer, hasFailed: true, refusesToken: verdictOf(body, errors)?.reason === 'invalid_grant' };
  }

  /**
   * Throws if the account must be connected again. A refusal may be about a token in the caller's arguments, and one
   * caller must not be able to disconnect an account, so only the answer to a request of Toolgate's own counts.
   */
  async checkGrant(
    { connection, caller }: AccountCall,
    credential: Credential,
    wasNew: boolean,
  ): Promise<void> {
    const { errors } = this.state.index.providerOf(connection);
    const { headers, url } = credential;
    if (!errors?.checkPath || !connection.oauth || !headers.authorization) return;
    const send = this.egress.fetcher(credential);
    const body = await send(url.origin + errors.checkPath, { method: 'POST', headers })
      .then((response) => response.json())
      .catch(() => undefined);
    const verdict = verdictOf(body, errors);
    if (verdict?.reason !== 'invalid_grant') return;

    const owner = ownerOf(connection, caller.memberId)!;
    const refusal = `It no longer takes its token${quote(verdict.word)}.`;
    const accessToken = headers.authorization.slice('Bearer '.length);
    if (await this.grants.giveUp(connection, owner, { accessToken, wasNew, refusal }))
      throw authorizationRequired(this.settings.TOOLGATE_ADMIN_URL, connection, owner, refusal);
  }
}

async function jsonOf(answer: HttpAnswer, bytes: Buffer): Promise<unknown> {
  const body = decodeBody(Readable.from([bytes]), String(answer.headers['content-encoding'] ?? ''));
  try {
    const { whole } = await peek({ ...answer, body }, MAX_FAILURE_BYTES);
    return whole && JSON.parse(whole.toString());
  } catch {
    return undefined;
  } finally {
    body.destroy();
  }
}
