import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { auditText } from '#contracts/audit';
import { writeJson } from '#contracts/json-text';
import type { RpcReply } from '#contracts/mcp/protocol';
import { type KeptResult, MAX_PAYLOAD_BYTES } from '#contracts/payloads';
import type { HttpAnswer } from './call.js';

/** The beginning of a call's result, and its size, taken as the result passes by. */
export class ResultCopy {
  private kind?: KeptResult['resultKind'];
  private contentType: string | null = null;
  private readonly pieces: Buffer[] = [];
  private size = 0;
  private isComplete = false;

  ofReply({ result, error }: RpcReply): void {
    this.kind = error ? 'error' : 'result';
    for (const part of writeJson(error ?? result)) this.add(part);
    this.isComplete = true;
  }

  /** Gives the answer to pass on, whose body flows as fast as it is read. */
  ofAnswer(answer: HttpAnswer): HttpAnswer {
    const type = answer.headers['content-type'];
    this.kind = 'http';
    this.contentType = type === undefined ? null : auditText(String(type));
    return { ...answer, body: this.copying(answer.body) };
  }

  /** Undefined if no result has come. */
  toKept(): KeptResult | undefined {
    if (!this.kind) return undefined;
    const bytes = Buffer.concat(this.pieces);
    const isCut = !this.isComplete || this.size > bytes.length;
    // A cut can fall within a character, which has at most four bytes.
    const text = (isCut ? [0, 1, 2, 3] : [0])
      .map((less) => bytes.subarray(0, Math.max(0, bytes.length - less)))
      .find(isUtf8);
    return {
      result: text?.toString() ?? bytes.toString('base64'),
      resultKind: this.kind,
      resultEncoding: text ? 'utf8' : 'base64',
      resultContentType: this.contentType,
      resultBytes: this.size,
      resultCut: isCut,
      resultSalt: randomBytes(16).toString('hex'),
    };
  }

  private async *copying(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of body) {
      this.add(chunk);
      yield chunk;
    }
    this.isComplete = true;
  }

  private add(bytes: Buffer): void {
    const room = MAX_PAYLOAD_BYTES - this.size;
    // It is copied, since a slice would keep all of a large buffer in memory.
    if (room > 0) this.pieces.push(Buffer.from(bytes.subarray(0, room)));
    this.size += bytes.length;
  }
}
