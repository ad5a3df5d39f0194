import type { JsonObject } from '#contracts/json';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { HttpAnswer } from './call.js';

/** What passes between an upstream and the caller once a call has been sent. */
interface Traffic {
  /** The reply, unless it is made of an `httpAnswer`. */
  reply: RpcReply;
  /** What an account has answered, to /proxy or to its request tool. */
  httpAnswer: HttpAnswer;
  /** All else that an upstream says: the params of a notification or a question, a task's status, a failure's text. */
  message: JsonObject;
  /** The caller's answer to an upstream's question. */
  input: RpcReply;
}

/** Sees traffic before it is delivered. It returns what is to be passed on, and throws to withhold it. */
export type Screen = { [Kind in keyof Traffic]?: (value: Traffic[Kind]) => Promise<Traffic[Kind]> };

/** A failure's text, which can quote the upstream, once `screen` has seen it. */
export function screenedQuote(message: string, screen: NonNullable<Screen['message']>): Promise<string> {
  return screen({ message }).then(
    (passed) => String(passed.message),
    () => 'What it said is withheld.',
  );
}

/** The screens of one call, in the order in which its stages have added them. */
export class Screens {
  private readonly all: Screen[] = [];
  private hasHttpAnswer = false;
  /** The traffic before, so that a small message does not overtake a large one. */
  private earlier?: Promise<unknown>;

  add(screen: Screen): void {
    this.all.push(screen);
  }

  sees(kind: keyof Traffic): boolean {
    return !(kind === 'reply' && this.hasHttpAnswer) && this.all.some((screen) => screen[kind]);
  }

  pass<Kind extends keyof Traffic>(kind: Kind, value: Traffic[Kind]): Promise<Traffic[Kind]> {
    this.hasHttpAnswer ||= kind === 'httpAnswer';
    const passed = this.through(kind, value, this.earlier);
    this.earlier = passed.catch(() => undefined);
    return passed;
  }

  private async through<Kind extends keyof Traffic>(
    kind: Kind,
    value: Traffic[Kind],
    earlier: Promise<unknown> | undefined,
  ): Promise<Traffic[Kind]> {
    await earlier;
    for (const screen of this.all) value = (await screen[kind]?.(value)) ?? value;
    return value;
  }
}
