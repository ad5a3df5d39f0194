import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { Injectable } from '@nestjs/common';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { ToolgateError } from '#contracts/errors';
import { isObject, type JsonObject, parseJson } from '#contracts/json';
import { compactJson } from '#contracts/large-json/compact-json';
import { encodeText, joinBytes } from '#contracts/large-json/join-json';
import { readOutline, SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import { letOthersRun, OPEN_ARRAY, SLICE_BYTES } from '#contracts/large-json/slices';
import { tidyServerMessage } from '#contracts/mcp/empty-fields';
import type { Share } from '#infrastructure/fair-limiter';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { Settings } from '#infrastructure/settings';
import type { Credential } from '../credentials/credential.js';
import { maskStatements } from '../credentials/identity-assertion.js';
import { maskJson } from '../credentials/mask-json.js';
import { maskSecrets } from '../credentials/masking.js';
import { brokenConnection, readBody, type Response } from '../egress/egress.js';
import { MessageRoom, readWithin, type Source } from '../egress/message-room.js';
import { MessageOutline } from './message-outline.js';
import type { MessageHandler } from './transport.js';

/** Where an event stream stood when it ended, for resuming it. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

export interface Reading {
  credential: Credential;
  /** Ends a wait for room in the memory budget. */
  signal: AbortSignal;
  onMessage: MessageHandler;
  onEndpoint?(address: string): void;
}

const MAX_REJECTION_BYTES = 4 * SMALL_JSON_BYTES;
const BETWEEN_EVENTS = /\n\r?\n$/;
const NEWLINE = 0x0a;
const NOT_JSON = unreadable('It is not JSON.');
const utf8 = new TextDecoder();

export function isEventStream(response: Response): boolean {
  return /^text\/event-stream/i.test(String(response.headers['content-type']));
}

function unreadable(reason: string): ToolgateError {
  return new ToolgateError('upstream_invalid', `Its answer could not be read. ${reason}`, { ran: 'unknown' });
}

function messagesIn(body: unknown): JsonObject[] {
  const messages = [body].flat().filter(isObject);
  messages.forEach(tidyServerMessage);
  return messages;
}

/** Turns an upstream's bytes into messages. Each passes the limits of size and nesting, is counted in the memory budget, and is masked. */
@Injectable()
export class MessageReader {
  private readonly maxBytes: number;

  constructor(
    private readonly settings: Settings,
    private readonly budget: MemoryBudget,
    private readonly message: MessageOutline,
  ) {
    this.maxBytes = settings.TOOLGATE_MAX_RESULT_BYTES;
  }

  async readJson(response: Response, reading: Reading): Promise<void> {
    const tooLarge = (): ToolgateError => this.tooLarge();
    const length = Math.min(Number(response.headers['content-length'] ?? Infinity), this.maxBytes);
    if (length <= SMALL_JSON_BYTES)
      return this.deliver(await readBody(response, this.maxBytes, tooLarge), reading);

    const room = this.roomFor(response, reading, length);
    const { bytes, share } = await readWithin(room, response.body, {
      bytes: this.maxBytes,
      error: tooLarge,
    }).catch((error: unknown) => Promise.reject(brokenConnection(error)));
    await this.deliver(bytes, reading, share);
  }

  /** The first message of an answer that is no success, if it has one that can be read. */
  async readRejection(response: Response, credential: Credential): Promise<JsonObject | undefined> {
    try {
      const bytes = await readBody(response, Math.min(MAX_REJECTION_BYTES, this.maxBytes), () =>
        this.tooLarge(),
      );
      return (await this.parse(bytes, credential))[0];
    } catch {
      return undefined;
    }
  }

  async readEvents(response: Response, reading: Reading, position: StreamPosition = {}): Promise<void> {
    const events: EventSourceMessage[] = [];
    const decoder = new TextDecoder();
    const room = this.roomFor(response, reading, this.maxBytes);
    const parser = createParser({
      maxBufferSize: this.maxBytes + 1024,
      onEvent: (event) => events.push(event),
      onId: (id) => (position.lastEventId = id),
      onRetry: (retryMs) => (position.retryMs = retryMs),
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') throw this.tooLarge();
      },
    });
    let isInEvent = false;
    try {
      for await (const chunk of response.body as AsyncIterable<Buffer>) {
        await room.add(chunk.length);
        parser.feed(decoder.decode(chunk, { stream: true }));
        isInEvent = !BETWEEN_EVENTS.test(chunk.toString('latin1', chunk.length - 3));
        // Comments that keep a stream open add up to no message.
        if (events.length === 0 && !isInEvent) room.take()?.release();
        while (events.length > 0) await this.onEvent(events.shift()!, reading, room.take());
      }
      if (!isInEvent) return;
      // Some servers leave out the blank line after their last event. One that was cut off is to be asked for again.
      const { lastEventId } = position;
      parser.feed('\n\n');
      if (!(await this.deliverIfWhole(events.pop(), reading, room))) position.lastEventId = lastEventId;
    } catch (error) {
      throw brokenConnection(error);
    } finally {
      room.take()?.release();
    }
  }

  /** A message on each line, as over stdio. Programs also print other things there, and those are passed over. */
  async readLines(chunks: AsyncIterable<Buffer>, reading: Reading, stop: Source['stop']): Promise<void> {
    const room = new MessageRoom(this.budget, reading.credential.tenant, this.maxBytes, {
      signal: reading.signal,
      stop,
    });
    const onMessage: MessageHandler = (message, takeShare) =>
      message.jsonrpc === '2.0' ? reading.onMessage(message, takeShare) : undefined;
    const line: Buffer[] = [];
    let size = 0;
    try {
      for await (const chunk of chunks) {
        for (let start = 0, end; start < chunk.length; start = end) {
          end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
          if ((size += end - start) > this.maxBytes) throw this.tooLarge();
          line.push(chunk.subarray(start, end));
          await room.add(end - start);
          if (chunk[end - 1] !== NEWLINE) break;
          size = 0;
          await this.deliver(await joinBytes(line.splice(0)), { ...reading, onMessage }, room.take()).catch(
            (error: unknown) => error === NOT_JSON || Promise.reject(error),
          );
        }
      }
    } finally {
      room.take()?.release();
    }
  }

  /** A message that has been cut off is no JSON. */
  private async deliverIfWhole(
    event: EventSourceMessage | undefined,
    reading: Reading,
    room: MessageRoom,
  ): Promise<boolean> {
    if (!event || event.event === 'endpoint') return false;
    let isWhole = false;
    const onMessage: MessageHandler = (message, takeShare) => {
      isWhole = true;
      return reading.onMessage(message, takeShare);
    };
    try {
      await this.onEvent(event, { ...reading, onMessage }, room.take());
    } catch (error) {
      if (isWhole || (error as ToolgateError).code !== 'upstream_invalid') throw error;
    }
    return isWhole;
  }

  private roomFor({ body }: Response, { credential, signal }: Reading, maxBytes: number): MessageRoom {
    const stop = (reason: ToolgateError): void => void body.destroy(reason);
    return new MessageRoom(this.budget, credential.tenant, maxBytes, { signal, stop });
  }

  /** Not async, so that the event's text is garbage while its bytes are being delivered. */
  private onEvent(
    { event = 'message', data }: EventSourceMessage,
    reading: Reading,
    share?: Share,
  ): Promise<void> | void {
    if (event === 'endpoint') reading.onEndpoint?.(data);
    // Some servers send words such as "ping" to keep the stream open.
    if (event !== 'message' || !/^\s*(\{|\[\s*\{)/.test(data)) return share?.release();
    if (data.length <= SMALL_JSON_BYTES) return this.deliver(Buffer.from(data), reading, share);
    return encodeText(data).then((bytes) => this.deliver(bytes, reading, share));
  }

  private async deliver(bytes: Buffer, { credential, onMessage }: Reading, share?: Share): Promise<void> {
    const takeShare = (): Share | undefined => {
      const taken = share;
      share = undefined;
      return taken;
    };
    try {
      for (const message of await this.parse(bytes, credential)) await onMessage(message, takeShare);
    } finally {
      share?.release();
    }
  }

  private async parse(sent: Buffer, { secrets, signers }: Credential): Promise<JsonObject[]> {
    const given = signers ? maskStatements(sent) : sent;
    const { TOOLGATE_MAX_JSON_DEPTH: maxDepth } = this.settings;
    const isSmall = given.length <= SMALL_JSON_BYTES;
    const bytes = isSmall || isUtf8(given) ? given : await this.withReplacementCharacters(given);
    if (bytes.length > this.maxBytes) throw this.tooLarge();
    try {
      if (isSmall) {
        const text = utf8.decode(bytes);
        return text.trim() === '' ? [] : messagesIn(maskSecrets(parseJson(text, maxDepth), secrets));
      }
      const masked = await maskJson(await compactJson(bytes, maxDepth), secrets);
      const { outline } = this.message;
      return messagesIn(await readOutline(masked, masked[0] === OPEN_ARRAY ? [outline] : outline));
    } catch (error) {
      // A syntax error quotes the text, which is not masked yet.
      throw error instanceof ToolgateError ? unreadable(error.message) : NOT_JSON;
    }
  }

  /** What decoding does to bytes that are not UTF-8, a slice at a time. */
  private async withReplacementCharacters(bytes: Buffer): Promise<Buffer> {
    const decoder = new StringDecoder();
    const parts: Buffer[] = [];
    for (let at = 0, size = 0; at < bytes.length; at += SLICE_BYTES) {
      parts.push(Buffer.from(decoder.write(bytes.subarray(at, at + SLICE_BYTES))));
      if ((size += parts.at(-1)!.length) > this.maxBytes) throw this.tooLarge();
      await letOthersRun();
    }
    return joinBytes(parts);
  }

  private tooLarge(): ToolgateError {
    const message = `Its answer is larger than ${this.maxBytes} bytes (TOOLGATE_MAX_RESULT_BYTES).`;
    return new ToolgateError('upstream_too_large', message, { ran: 'yes' });
  }
}
