import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { SsoInput, SsoTest } from '#admin/sso.schema';
import { ToolgateError } from '#contracts/errors';
import type { Role } from '#contracts/state';
import { mappingsFor, roleFrom } from '../tables/sso.entity.js';
import {
  type Checks,
  type Client,
  failAsProvider,
  IdentityProviderClient,
  type Profile,
} from './identity-provider-client.js';
import { IdentityService } from './identity.service.js';
import type { FirstSignIn } from './loss.service.js';
import { SsoService } from './sso.service.js';
import { STEP_SECONDS, StepRepository } from './step.repository.js';

interface PendingTest {
  client: Client;
  checks: Checks;
}

/** It has what was found out before any failure. */
export interface TestResult {
  failure?: string;
  profile?: Profile;
  hasRefreshToken?: boolean;
  memberships?: { workspace: string; role: Role; groups: string[] }[];
  firstSignIn?: FirstSignIn;
}

/** A real sign-in at the provider, with settings that are not saved. It links no account and opens no session. */
@Injectable()
export class SsoTestService {
  constructor(
    private readonly sso: SsoService,
    private readonly provider: IdentityProviderClient,
    private readonly identities: IdentityService,
    private readonly steps: StepRepository,
  ) {}

  async begin(input: SsoInput): Promise<SsoTest> {
    const client = await this.sso.clientFor(input);
    const { url, checks } = await this.provider
      .begin(client, this.sso.redirectUris.console)
      .catch(failAsProvider);
    await this.steps.save(`test ${checks.expectedState}`, { client, checks } satisfies PendingTest);
    return { url: url.href, expiresAt: new Date(Date.now() + STEP_SECONDS * 1000).toISOString() };
  }

  /** The id of the result, or undefined if the provider's answer is not for a test. */
  async finish(query: URLSearchParams): Promise<string | undefined> {
    const step = `test ${query.get('state')}`;
    const pending = await this.steps.find<PendingTest>(step);
    if (!pending) return undefined;
    await this.steps.remove(step);
    const id = randomUUID();
    await this.steps.save(`result ${id}`, await this.run(pending, query));
    return id;
  }

  async result(id: string): Promise<TestResult> {
    const result = await this.steps.find<TestResult>(`result ${id}`);
    if (!result) throw new ToolgateError('expired', 'The result of this test is no longer kept.');
    return result;
  }

  private async run({ client, checks }: PendingTest, query: URLSearchParams): Promise<TestResult> {
    const result: TestResult = {};
    try {
      const callback = new URL(`${this.sso.redirectUris.console}?${query}`);
      const tokens = await this.provider.finish(client, callback, checks).catch(failAsProvider);
      result.hasRefreshToken = tokens.refresh_token !== undefined;
      result.profile = await this.provider.profileOf(client, tokens).catch(failAsProvider);
      const matching = Map.groupBy(mappingsFor(client, result.profile.groups), ({ workspace }) => workspace);
      result.memberships = [...matching].map(([workspace, mappings]) => ({
        workspace,
        role: roleFrom(mappings),
        groups: [...new Set(mappings.flatMap(({ groups }) => groups))],
      }));
      result.firstSignIn = await this.identities.firstSignIn(client, result.profile);
    } catch (error) {
      if (!(error instanceof ToolgateError)) throw error;
      result.failure = error.message;
    }
    return result;
  }
}
