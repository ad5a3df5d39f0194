// A small agent platform, with a command line where a real one has a model and a user interface.
// docs/guides/platforms.md shows how to run it.
import { consumeEvents } from './event-consumer.ts';
import { ToolgateClient } from './toolgate-client.ts';

const USAGE = `Set NATS_URL, PLATFORM_KEY, AGENT and PERSON; for a NATS user other than the local stack's, also
NATS_INBOX_PREFIX and WORKSPACE. Give one of:
  tools                            list tools, in the Anthropic format
  call TOOL [JSON]                 call and wait
  start TOOL [JSON]                call asynchronously
  get ID                           a stored call's status and result
  decide ID approve|deny [REASON]  pass on the person's decision
  events CURSOR_FILE               print events from where the last run stopped, until Ctrl-C`;

const { NATS_URL: natsUrl, PLATFORM_KEY: key, WORKSPACE: workspace = 'default' } = process.env;
const inboxPrefix = process.env.NATS_INBOX_PREFIX ?? '_INBOX.default';
/** A real platform takes these from its own signed-in user. */
const actingFor = { agent: process.env.AGENT, person: process.env.PERSON };
const print = (value: unknown): void => console.log(JSON.stringify(value));

type Command = (toolgate: ToolgateClient, ...args: string[]) => Promise<void>;

const commands: Record<string, Command> = {
  async tools(toolgate) {
    let cursor: string | undefined;
    do {
      const request = { ...actingFor, format: 'anthropic', cursor };
      const page = await toolgate.ask<{ tools: object[]; nextCursor: string | null }>('tools.list', request);
      page.tools.forEach(print);
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
  },

  async call(toolgate, tool, json = '{}') {
    print(await toolgate.ask('calls.request', { ...actingFor, tool, arguments: JSON.parse(json) }));
  },

  async start(toolgate, tool, json = '{}') {
    print(
      await toolgate.ask('calls.request', { ...actingFor, tool, arguments: JSON.parse(json), async: true }),
    );
  },

  async get(toolgate, id) {
    print(await toolgate.ask('calls.get', { ...actingFor, id }));
  },

  async decide(toolgate, id, decision, reason) {
    print(await toolgate.ask('approvals.decide', { ...actingFor, id, decision, reason }));
  },

  async events(toolgate, cursorFile) {
    if (!cursorFile) throw new Error(USAGE);
    const stopping = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopping.abort());
    await consumeEvents(toolgate, cursorFile, print, stopping.signal);
  },
};

async function main([name = '', ...args]: string[]): Promise<void> {
  if (!Object.hasOwn(commands, name) || !natsUrl || !key) throw new Error(USAGE);
  const toolgate = await ToolgateClient.connect({ natsUrl, inboxPrefix, workspace, key });
  try {
    await commands[name]!(toolgate, ...args);
  } finally {
    await toolgate.close();
  }
}

await main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
