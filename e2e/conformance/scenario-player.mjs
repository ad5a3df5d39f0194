// Stands for the people in a client scenario: registers its server, opens the links that Toolgate gives, and calls
// tools through the edge. Only Toolgate speaks MCP and OAuth to the scenario's servers.
import { connectServer } from '#testing/connecting';
import { TestWorkspace } from '#testing/test-workspace';
import { playEnterpriseScenario } from './enterprise-player.mjs';

const LABEL = 'scenario';
/** How often a patient person follows a link to connect. */
const MAX_CONNECTS = 3;
const sampleValues = { number: 2, integer: 2, string: 'text', boolean: true };

/** Accepts a form as it comes, with its defaults filled in. */
function onQuestion({ params }) {
  const fields = Object.entries(params?.requestedSchema?.properties ?? {});
  return {
    action: 'accept',
    content: Object.fromEntries(
      fields.map(([name, field]) => [name, field.default ?? sampleValues[field.type]]),
    ),
  };
}

function sampleCall({ name, inputSchema: { properties = {}, required = [] } }) {
  return {
    name,
    arguments: Object.fromEntries(required.map((field) => [field, sampleValues[properties[field]?.type]])),
  };
}

async function useServer(workspace, toolCalls, transcript) {
  let connects = 0;
  const connectingAsNeeded = async (attempt) => {
    for (;;) {
      const answer = await attempt();
      transcript.push(answer.text ?? answer.raw);
      if (!transcript.at(-1).includes('authorization_required') || ++connects > MAX_CONNECTS) return answer;
      await connectServer(workspace, LABEL);
    }
  };

  const { status, body: catalogue } = await connectingAsNeeded(() =>
    workspace.request(`POST /servers/${LABEL}/discover`),
  );
  if (status !== 200) return;
  // A legacy client, so that Toolgate itself makes the round trips and the headers of 2026.
  const client = await workspace.client([LABEL], {
    label: LABEL,
    capabilities: { elicitation: {} },
    onQuestion,
  });
  const requests = [
    ...(toolCalls ?? catalogue.tools.map(sampleCall)).map((params) => ['tools/call', params]),
    ...catalogue.resources.map(({ uri }) => ['resources/read', { uri }]),
    ...catalogue.prompts.map(({ name }) => ['prompts/get', { name }]),
  ];
  for (const [method, params] of requests) await connectingAsNeeded(() => client.request(method, params));
}

/** Adds what Toolgate answered to `transcript`. */
export async function playScenario(stack, { url, context }, transcript) {
  const workspace = await TestWorkspace.create(stack);
  if (context.idp_id_token) return playEnterpriseScenario(workspace, { url, context }, transcript);
  const type = context.name?.includes('client-credentials') ? 'client_credentials' : 'oauth';
  const auth = context.client_id && {
    type,
    clientId: context.client_id,
    clientSecret: context.client_secret,
    ...(context.private_key_pem && { clientAuth: 'private_key_jwt', privateKey: context.private_key_pem }),
  };
  await workspace.api('POST /servers', { label: LABEL, url, defaultEffect: 'allow', auth });
  await useServer(workspace, context.toolCalls, transcript).finally(() =>
    workspace.api(`DELETE /servers/${LABEL}`),
  );
}
