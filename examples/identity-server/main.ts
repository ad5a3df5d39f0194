// An MCP server that serves only requests with Toolgate's signed statement of who calls.
// docs/guides/identity-assertions.md shows how to run it.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { createRemoteJWKSet, type JWTPayload, jwtVerify } from 'jose';

const {
  ISSUER: issuer = 'http://127.0.0.1:8081/workspaces/default',
  JWKS_URL: jwksUrl = 'http://127.0.0.1:8081/.well-known/toolgate/jwks.json',
  PORT: port = '7300',
} = process.env;

const http = createServer().listen(Number(port), '127.0.0.1');
await once(http, 'listening');
const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
const audience = process.env.AUDIENCE ?? url;
const keys = createRemoteJWKSet(new URL(jwksUrl));

/** All workspaces share the keys, so it is the issuer that keeps the others out. */
async function verify({ headers }: IncomingMessage): Promise<JWTPayload> {
  const { payload } = await jwtVerify(String(headers['toolgate-identity']), keys, {
    issuer,
    audience,
    typ: 'toolgate-identity+jwt',
    algorithms: ['ES256'],
    clockTolerance: 5,
  });
  return payload;
}

const handle = toNodeHandler(
  createMcpHandler(({ authInfo }) => {
    const { sub, email, email_verified, groups, agent, approval } = authInfo!.extra!;
    const server = new McpServer({ name: 'identity-server', version: '1.0.0' });
    server.registerTool('whoami', { description: 'Says who calls' }, () => ({
      content: [
        { type: 'text', text: JSON.stringify({ sub, email, email_verified, groups, agent, approval }) },
      ],
    }));
    return server;
  }),
);

http.on('request', (request, response) => {
  void verify(request).then(
    (claims) => {
      const auth = { token: '', clientId: 'toolgate', scopes: [], extra: claims };
      return handle(Object.assign(request, { auth }), response);
    },
    (error: Error) => {
      console.error(`Refused a request: ${error.message}`);
      response.writeHead(401).end();
    },
  );
});
console.log(url);
