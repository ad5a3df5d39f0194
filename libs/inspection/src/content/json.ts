import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  SLICE_BYTES,
} from '#contracts/large-json/slices';
import { decodeBase64, encodeBase64, looksLikeBase64 } from './base64.js';
import { type Content, type Part, PAUSE } from './content.js';
import { Edits, slicesOf } from './edits.js';
import type { Place } from './place.js';

const LETTER_U = 0x75;
/** A number with fewer digits identifies nobody. */
const LONG_NUMBER = /^-?\d{6}/;
/** MCP's own numbers. A client refuses a message in which one is a string. */
const COUNTS = new Set<unknown>(['progress', 'total', 'size', 'maxTokens', 'ttl', 'ttlMs']);
const WITHHELD = '"text":"[withheld: Toolgate cannot inspect binary content]"';

/** A string or a number, with its place in the bytes. */
interface Token {
  text: string;
  start: number;
  end: number;
}

/** An array or an object that is open. */
interface Frame {
  place: Place;
  isObject: boolean;
  /** Of the item or member that is being read. */
  child: Place;
  name?: Token;
  type?: Token;
  hasUri?: boolean;
  /** Its `data` and `blob`. Only the whole object tells whether these are MCP's binary content. */
  payloads?: { name: Token; value: Token; place: Place }[];
  redactedNames?: number;
}

/** JSON without white space, as `writeJson` and `compactJson` give it. It is never parsed as a whole. */
export class JsonContent implements Content {
  private readonly edits: Edits;
  private at = 0;
  private pauseAt = SLICE_BYTES;

  constructor(
    private readonly bytes: Buffer,
    private readonly root: Place,
  ) {
    this.edits = new Edits(bytes);
  }

  *parts(): Generator<Part> {
    const { bytes } = this;
    const outer: Frame[] = [];
    let frame: Frame = { place: this.root, child: this.root, isObject: false };
    while (this.at < bytes.length) {
      // A token costs as much as skipping this many bytes.
      if (this.at >= (this.pauseAt -= 32)) yield this.pause();
      const byte = bytes[this.at];
      if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (frame.name) yield this.name(frame, frame.name, frame.child);
        outer.push(frame);
        const place = frame.child;
        frame = { place, child: { parent: place, step: 0 }, isObject: byte === OPEN_OBJECT };
        this.at++;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        if (frame.payloads) yield* this.payloads(frame);
        frame = outer.pop()!;
        this.at++;
      } else if (byte === COMMA) {
        if (!frame.isObject) frame.child = { parent: frame.place, step: (frame.child.step as number) + 1 };
        this.at++;
      } else if (byte === QUOTE) yield* this.onString(frame, yield* this.readString());
      else yield* this.onLiteral(frame, this.readLiteral());
    }
  }

  rewritten(): Promise<Buffer | undefined> {
    return this.edits.apply();
  }

  private *onString(frame: Frame, token: Token): Generator<Part> {
    if (this.bytes[this.at] === COLON) {
      frame.name = token;
      frame.child = { parent: frame.place, step: token.text };
      this.at++;
      return;
    }
    const { name, child: place } = frame;
    if (name?.text === 'type') frame.type = token;
    if (name?.text === 'uri') frame.hasUri = true;
    if (name?.text === 'data' || name?.text === 'blob')
      return void (frame.payloads ??= []).push({ name, value: token, place });
    if (name) yield this.name(frame, name, place);
    yield* this.value(
      token,
      place,
      looksLikeBase64(token.text) ? yield* decodeBase64(token.text) : undefined,
    );
  }

  private *onLiteral(frame: Frame, token: Token): Generator<Part> {
    const { name, child: place } = frame;
    if (name) yield this.name(frame, name, place);
    if (LONG_NUMBER.test(token.text) && !COUNTS.has(name?.text)) yield* this.value(token, place);
  }

  private *payloads(frame: Frame): Generator<Part> {
    const { type, hasUri, payloads } = frame;
    for (const { name, value, place } of payloads!) {
      const isMedia = name.text === 'data' && (type?.text === 'image' || type?.text === 'audio');
      const isBytes = isMedia || (name.text === 'blob' && hasUri);
      const decoded = isBytes || looksLikeBase64(value.text) ? yield* decodeBase64(value.text) : undefined;
      if (decoded !== undefined || !isBytes) {
        yield this.name(frame, name, place);
        yield* this.value(value, place, decoded);
        continue;
      }
      const remove = (): void => {
        this.edits.set(name.start, value.end, [WITHHELD]);
        if (isMedia) this.edits.set(type!.start, type!.end, ['"text"']);
      };
      yield { place, remove };
    }
  }

  private name(frame: Frame, token: Token, place: Place): Part {
    const replace = (text: string): void => {
      // Two names that became the same would cost one of them its value.
      const count = (frame.redactedNames = (frame.redactedNames ?? 0) + 1);
      this.replace(token, count > 1 ? `${text} (${count})` : text);
    };
    return { text: token.text, place, isName: true, replace };
  }

  /** A string of base64 is looked at both as it is, and as the text that it stands for. */
  private *value(token: Token, place: Place, decoded?: string): Generator<Part> {
    yield { text: token.text, place, replace: (text) => this.replace(token, text) };
    if (decoded === undefined) return;
    const replace = (text: string): void =>
      this.replace(token, this.edits.has(token.start) ? '' : encodeBase64(text, token.text));
    yield { text: decoded, place, replace };
  }

  private replace({ start, end }: Token, text: string): void {
    this.edits.set(start, end, quoted(text));
  }

  /** A long one is decoded a slice at a time. */
  private *readString(): Generator<typeof PAUSE, Token> {
    const { bytes } = this;
    const start = this.at++;
    let text = '';
    for (;;) {
      const from = this.at;
      const hasEscapes = this.skipText();
      const slice = bytes.toString('utf8', from, this.at);
      text += hasEscapes ? (JSON.parse(`"${slice}"`) as string) : slice;
      if (bytes[this.at] === QUOTE) return { text, start, end: ++this.at };
      yield this.pause();
    }
  }

  /** Up to the closing quote, or to the start of a character when it is time to pause. Returns whether it met an escape. */
  private skipText(): boolean {
    const { bytes, pauseAt } = this;
    let { at } = this;
    let hasEscapes = false;
    for (let byte; (byte = bytes[at]!) !== QUOTE && (at < pauseAt || (byte & 0xc0) === 0x80); at++) {
      if (byte !== BACKSLASH) continue;
      hasEscapes = true;
      at += bytes[at + 1] === LETTER_U ? 5 : 1;
    }
    this.at = at;
    return hasEscapes;
  }

  private readLiteral(): Token {
    const { bytes, at: start } = this;
    let end = start;
    for (let byte; (byte = bytes[end]) !== undefined; end++)
      if (byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) break;
    this.at = end;
    return { text: bytes.toString('latin1', start, end), start, end };
  }

  private pause(): typeof PAUSE {
    this.pauseAt = this.at + SLICE_BYTES;
    return PAUSE;
  }
}

function* quoted(text: string): Generator<string> {
  yield '"';
  for (const slice of slicesOf(text)) yield JSON.stringify(slice).slice(1, -1);
  yield '"';
}
