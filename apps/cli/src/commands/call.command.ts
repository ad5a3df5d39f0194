import { setTimeout as delay } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { objectsOf, parseJson } from '#contracts/json';
import type { CallView, PlatformReply } from '#contracts/platform-api';
import { route, withQuery } from '../api/admin-api.js';
import { locateEdge } from '../api/endpoints.js';
import { readJson, send } from '../api/http.js';
import { CliError, toolgateFailure } from '../terminal/cli-error.js';
import { gist, printable, printableText, revealedJson } from '../terminal/output.js';
import { readArguments } from './call-arguments.js';
import type { CommandContext } from './command-context.js';

interface CallOptions {
  list?: boolean;
  resume?: string;
  wait?: boolean;
  async?: boolean;
  idempotencyKey?: string;
  agent?: string;
  person?: string;
}

/** The longest call that can be configured, after the longest hold for an approval. */
const TIMEOUT_MS = 7_500_000;
const POLL_MS = 500;

const goesOn = ({ status }: CallView): boolean => ['pending', 'accepted', 'running'].includes(status);

export function define(command: Command, context: CommandContext): void {
  command
    .argument('[tool]', 'as in everything__echo')
    .argument('[arguments]', 'a JSON object, or "-" to read it from stdin', '{}')
    .option('--list', 'list the tools that the key may call')
    .option('--wait', 'stay until a call that needs approval has ended')
    .addOption(new Option('--async', 'answer once the call is stored').conflicts(['list', 'resume']))
    .option('--resume <id>', 'collect a stored call; one that was approved runs now')
    .option('--idempotency-key <text>', 'a repeat with the same one gets the first outcome')
    .option('--agent <name>', 'with a platform key: the agent that it acts as')
    .option('--person <email>', 'with a platform key: the person that it acts for')
    .addHelpText(
      'after',
      '\nThe key is TOOLGATE_AGENT_KEY, or on the local stack that of the agent "default".',
    )
    .action(async (tool: string | undefined, json: string, options: CallOptions) => {
      const { list, resume, wait, agent, person, ...settings } = options;
      if ([tool, list, resume].filter(Boolean).length !== 1)
        throw new CliError('invalid', 'Give one of a tool, --list and --resume.');
      if (list) return listTools(context, { agent, person });

      const collect = (id: string): Promise<CallView> =>
        askEdge(context, withQuery(route('calls', id), { agent, person }));
      const args = await readArguments(json, context.terminal);
      let call = await (resume
        ? collect(resume)
        : askEdge<CallView>(context, '/calls', { tool, arguments: args, agent, person, ...settings }));
      if (wait && call.approval && goesOn(call))
        context.output.remark(`Waiting for an approval: ${call.approval.url}`);
      while (wait && goesOn(call)) call = await delay(POLL_MS, call.id).then((id) => collect(id!));
      show(context, call);
    });
}

async function askEdge<Answer>(
  { terminal, workspace }: CommandContext,
  path: string,
  body?: object,
): Promise<Answer> {
  const edge = await locateEdge(terminal.env, workspace);
  const response = await send(edge, {
    method: body ? 'POST' : 'GET',
    path: `/v1${path}`,
    body,
    timeoutMs: TIMEOUT_MS,
  });
  return readJson(edge.url, response, parseJson);
}

async function listTools(context: CommandContext, actingFor: object): Promise<void> {
  const tools: Record<string, unknown>[] = [];
  let cursor: string | null = null;
  do {
    const page: PlatformReply<'tools.list'> = await askEdge(
      context,
      withQuery('/tools', { ...actingFor, cursor }),
    );
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  context.output.list(tools, {
    TOOL: ({ name }) => name,
    DESCRIPTION: ({ description }) => gist(description),
  });
  if (tools.length === 0)
    context.output.remark('An agent sees a server once it is granted: toolgate agents grant AGENT LABEL');
}

function show({ output, terminal, isJson }: CommandContext, call: CallView): void {
  const { id, status, result, rpcError, error, approval } = call;
  if (isJson) output.result(call, []);
  else if (result) terminal.stdout.write(textOf(result));

  if (goesOn(call)) {
    const state = status === 'pending' ? `waits for an approval: ${approval?.url}` : `is ${status}.`;
    throw new CliError('pending', `The call ${state}`, [
      `Collect it with: toolgate call --resume ${id} --wait`,
    ]);
  }
  if (error) {
    const ran = { no: [], yes: ['The tool did run.'], unknown: ['The tool may have run.'] }[error.ran];
    throw toolgateFailure(error.code, error.message, ran);
  }
  if (rpcError)
    throw new CliError('upstream', `The server answered with an error: ${revealedJson(rpcError)}`);
  if (status !== 'completed') throw new CliError('failed', `The call is ${status}.`);
  if (result?.isError) throw new CliError('upstream', 'The tool reported an error.');
}

function textOf({ content, structuredContent }: Record<string, unknown>): string {
  const blocks = objectsOf(content);
  const texts = blocks.map((block) => {
    if (typeof block.text === 'string') return printableText(block.text);
    return block.data
      ? printable(`[${String(block.mimeType)}; --json has the data]`)
      : revealedJson(block, 2);
  });
  if (structuredContent !== undefined && !blocks.some(({ type }) => type === 'text'))
    texts.push(revealedJson(structuredContent, 2));
  return texts.map((text) => (text.endsWith('\n') ? text : `${text}\n`)).join('');
}
