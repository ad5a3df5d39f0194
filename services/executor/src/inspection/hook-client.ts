import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { credentialPath, webhookSecretSchema } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import type { HookDetector, InspectedSide } from '#contracts/inspections';
import { asToolgateError } from '#infrastructure/log';
import { unlessAborted } from '#infrastructure/timing';
import { Vault } from '#infrastructure/vault/vault';
import type { Span } from '#inspection/detector';
import { discard, Egress, readBody } from '#upstream/egress/egress';
import { signatureHeaders } from '#upstream/egress/signature';

const MAX_ANSWER_BYTES = 1024 * 1024;

const answerSchema = z.object({
  findings: z.array(z.object({ start: z.int().min(0).optional(), end: z.int().min(0).optional() })),
});

/** The call whose content is inspected. */
export interface Subject {
  workspace: string;
  connection: string;
  tool: string;
}

/** What an outside service is sent. */
interface HookRequest extends Subject {
  on: InspectedSide;
  text: string;
}

/** Asks an outside service what it finds in a text. */
@Injectable()
export class HookClient {
  constructor(
    private readonly vault: Vault,
    private readonly egress: Egress,
  ) {}

  async ask(hook: HookDetector, request: HookRequest, deadline: AbortSignal): Promise<Span[]> {
    try {
      return spansIn(request.text, await unlessAborted(deadline, this.post(hook, request, deadline)));
    } catch (error) {
      const why = deadline.aborted
        ? `It did not answer within ${hook.timeoutMs} ms.`
        : asToolgateError(error).message;
      throw new ToolgateError(
        'inspection_failed',
        `The inspection service "${hook.name}" has failed. ${why}`,
      );
    }
  }

  private async post(
    { secretId }: HookDetector,
    request: HookRequest,
    signal: AbortSignal,
  ): Promise<Partial<Span>[]> {
    if (!secretId)
      throw invalid('It has ended with the admin who set it up. An admin must enter its URL again.');
    const { url, signingKey } = webhookSecretSchema.parse(
      await this.vault.read(credentialPath(request.workspace, secretId)),
    );
    const body = JSON.stringify(request);
    const headers = {
      'content-type': 'application/json',
      ...signatureHeaders(signingKey, randomUUID(), body),
    };
    const response = await this.egress.request(new URL(url), { method: 'POST', headers, body, signal });
    if (response.statusCode !== 200) {
      discard(response);
      throw invalid(`It answered HTTP ${response.statusCode}.`);
    }
    const answer = await readBody(response, MAX_ANSWER_BYTES, () =>
      invalid('Its answer is larger than 1 MiB.'),
    );
    try {
      return answerSchema.parse(JSON.parse(answer.toString())).findings;
    } catch {
      throw invalid('Its answer is not JSON with a list of findings.');
    }
  }
}

/** A service counts code points, as Python and most other languages do. A finding without a place is all of the text. */
function spansIn(text: string, findings: Partial<Span>[]): Span[] {
  if (findings.length === 0) return [];
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1)! + character.length);
  return findings.map(({ start = 0, end = offsets.length - 1 }) => {
    if (start >= end || end >= offsets.length) throw invalid('One of its findings lies outside the text.');
    return { start: offsets[start]!, end: offsets[end]! };
  });
}

function invalid(message: string): ToolgateError {
  return new ToolgateError('upstream_invalid', message);
}
