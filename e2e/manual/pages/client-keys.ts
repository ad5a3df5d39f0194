import { IdentityProvider } from '#testing/identity-provider';
import { features, startProtectedServer } from '../../proof/protected-server.js';

export async function prepare({ workspace }) {
  // The reader registers the server's public key by hand. This provider asks Toolgate for it when it needs it.
  const keys = async () => Response.json({ keys: [(await workspace.api('GET /servers/crm')).clientKey.jwk] });
  const client = {
    client_id: 'gate',
    token_endpoint_auth_method: 'private_key_jwt',
    jwks_uri: workspace.stack.edgeUrl,
    grant_types: ['client_credentials'],
    response_types: [],
  };
  const idp = await IdentityProvider.start([], { clients: [client], features, fetch: keys });
  return { 'https://crm.example.com/mcp': (await startProtectedServer(idp)).url };
}
