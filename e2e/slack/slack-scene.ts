import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { SlackMock } from '#testing/slack-mock';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

export const textOf = ({ blocks = [] }) => blocks.flatMap(({ text }) => text?.text ?? []).join('\n');
export const buttonsOf = ({ blocks }) => blocks.at(-1).elements.map(({ action_id }) => action_id);
export const showing = (message, pattern) =>
  until(() => expect(textOf(message)).toMatch(pattern) ?? true, 40_000);

/** A workspace with Slack, whose agent's payments need review. The admin Ann is linked as U0ANN. */
export async function slackScene(stack?) {
  const [workspace, slack] = [await TestWorkspace.create(stack), await SlackMock.start()];
  const payments = [];
  const upstream = await ScriptedUpstream.start({ tools: { pay: () => `payment ${payments.push(1)}` } });
  const [ann] = await Promise.all([
    workspace.invite('admin'),
    workspace.addServer('bank', upstream.url, { defaultEffect: 'review' }),
    workspace.api('PUT /slack', slack.settings),
  ]);
  const link = ({ email }, userId) => workspace.api(`PUT /slack/links/${email}`, { userId });
  const [agent] = await Promise.all([workspace.addAgent(['bank']), link(ann, 'U0ANN')]);
  const messagesOf = (id) => slack.messages.filter(({ blocks }) => JSON.stringify(blocks ?? []).includes(id));
  const request = async (args = {}, { key = agent.key, tool = 'bank__pay' } = {}) => {
    const call = { tool, arguments: args, async: true };
    return (await requestJson(`${workspace.stack.edgeUrls[0]}/v1/calls`, key, 'POST', call)).body.id;
  };
  return {
    ...{ workspace, slack, upstream, payments, ann, agent, link, messagesOf, request },
    /** Makes a call, and waits for its message. */
    ask: async (args?, options?) => {
      const id = await request(args, options);
      return { id, message: await until(() => messagesOf(id)[0]) };
    },
    /** Clicks, and gives what that user alone is told. */
    refusalOf: async (message, action, userId, teamId?) => {
      const before = slack.ephemerals.length;
      await slack.click(message, action, userId, teamId);
      const told = await until(() => slack.ephemerals[before]);
      expect(told.user).toBe(userId);
      return textOf(told);
    },
    status: (wanted) =>
      until(() => workspace.api('GET /slack').then((view) => view.status === wanted && view)),
    end: () => workspace.request('DELETE /slack').then(() => slack.stop()),
  };
}
