import type { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import type { Share } from '#infrastructure/fair-limiter';
import type { Credential } from '../credentials/credential.js';
import type { CookieJar } from '../egress/cookie-jar.js';
import type { Request } from '../egress/egress.js';

export type TakeShare = () => Share | undefined;

/**
 * The stream that delivers a message waits for the promise: that is the back-pressure. A large message counts against the
 * memory budget until then, unless the handler takes its share, and releases that itself.
 */
export type MessageHandler = (message: JsonObject, takeShare?: TakeShare) => Promise<void> | void;

export interface Sending {
  credential: Credential;
  signal: AbortSignal;
  headers?: Record<string, string>;
  beforeSend?: Request['beforeSend'];
  /** Given for a request: takes what arrives on its own stream, and says when the reply has come. */
  awaiting?: { onMessage: MessageHandler; isAnswered(): boolean; reply: Promise<unknown> };
}

/** What a transport reports outside any request. */
export interface TransportEvents {
  /** Reads the credential afresh, for traffic that no call carries. */
  readCredential(): Promise<Credential>;
  onMessage: MessageHandler;
  /** The upstream has ended the session. */
  onLost(cause?: ToolgateError): void;
  /** The upstream would like the session to be closed, unless it is in use. */
  onIdle(): void;
}

/** Moves JSON-RPC messages to and from one upstream session. */
export interface Transport {
  revision?: string;
  sessionId?: string;
  readonly cookies: CookieJar;
  /** Rejects if the message was refused, or if a request's reply can no longer come. */
  send(message: JsonObject, sending: Sending): Promise<void>;
  /** Opens the stream for messages outside requests. Resolves once it is open or refused. */
  listen(): Promise<void>;
  /** Stops listening. The upstream is told to end the session unless it is to be kept. */
  close(options: { keepSession: boolean }): Promise<void>;
}

export function bodyOf(message: JsonObject): Buffer {
  const parts = writeJson(message);
  return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
}
