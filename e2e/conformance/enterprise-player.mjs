// Stands for the admin and the platform in the scenario of enterprise-managed authorization.
import { requestJson } from '#testing/request-json';

/** The suite's identity provider has no sign-in, so its ID token comes as one that a platform forwards. */
export async function playEnterpriseScenario(workspace, { url, context }, transcript) {
  const [agent, person] = ['helper', 'person@example.com'];
  await workspace.api('PATCH', { tokenForwardingOrigins: [new URL(url).origin] });
  await workspace.api('POST /servers', {
    label: 'scenario',
    url,
    availability: 'everyone',
    defaultEffect: 'allow',
    auth: {
      type: 'token_exchange',
      flow: 'id_jag',
      clientId: context.client_id,
      clientSecret: context.client_secret,
      idpTokenEndpoint: context.idp_token_endpoint,
      idpClientId: context.idp_client_id,
    },
  });
  await workspace.api('POST /groups', { name: 'staff' });
  await workspace.api('POST /people', { email: person, groups: ['staff'] });
  await workspace.api('POST /agents', { name: agent, kind: 'base' });
  const { key } = await workspace.api('POST /keys', { kind: 'platform', agents: [agent], groups: ['staff'] });

  const { body, text } = await requestJson(
    `${workspace.stack.edgeUrl}/v1/calls`,
    { authorization: `Bearer ${key}`, 'x-toolgate-user-token': context.idp_id_token },
    'POST',
    { agent, person, tool: 'scenario__test-tool' },
  );
  transcript.push(text);
  if (!body.result) throw new Error('The call with the exchanged token failed.');
}
