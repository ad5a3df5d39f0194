import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { packageRoot } from '#bootstrap/paths';
import { TestWorkspace } from '#testing/test-workspace';
import { INSTALL_MS, startApiProgram } from './openapi/api-program.js';

let app, workspace, client;

beforeAll(async () => {
  app = await startApiProgram('fastapi', { conda: 'fastapi=0.136.3' }, (folder, port) => [
    path.join(folder, 'bin/python'),
    ...['-m', 'uvicorn', 'shop:app', '--app-dir', path.join(packageRoot, 'e2e/openapi')],
    ...['--host', '127.0.0.1', '--port', port, '--log-level', 'warning'],
  ]);
  workspace = await TestWorkspace.create();
  await workspace.api('POST /providers/import', { id: 'shop', url: `${app.origin}/openapi.json` });
  await workspace.api('POST /accounts', {
    provider: 'shop',
    auth: { type: 'api_key', key: 'the-key-of-the-shop' },
  });
  for (const [target, effect] of Object.entries({ read: 'allow', write: 'review', destructive: 'block' }))
    await workspace.api('POST /rules', { connection: 'shop', target, effect });
  const { key } = await workspace.addAgent([], { accounts: ['shop'] });
  client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp', workspace.stack.edgeUrls[0]), { requestInit }),
  );
}, INSTALL_MS);

afterAll(async () => {
  await client?.close();
  await app?.stop();
});

const call = (name, args = {}) => client.callTool({ name: `shop__${name}`, arguments: args });
const names = async () => (await call('list_items_items_get')).structuredContent.body.names;

async function approved(calling) {
  const { id } = await workspace.nextApproval();
  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  await calling;
  return (await client.callTool({ name: 'toolgate__resume_call', arguments: { id } })).structuredContent;
}

test('a read runs', async () => {
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'shop__read_item_items__item_id__get')).toMatchObject({
    inputSchema: { required: ['item_id'] },
    annotations: { readOnlyHint: true },
  });
  const listed = await call('list_items_items_get', { tag: ['a b', 'c,&d'], 'x-store': 'north' });
  expect(listed.structuredContent).toMatchObject({
    status: 200,
    body: { tags: ['a b', 'c,&d'], store: 'north' },
  });
  const read = (id) => call('read_item_items__item_id__get', { item_id: id });
  expect((await read('1')).structuredContent.body.name).toBe('Lamp');
  expect((await read('1?a#é')).structuredContent).toMatchObject({
    status: 404,
    body: { detail: 'No item 1?a#é' },
  });
  expect((await read('export')).content[0].text).toMatch(/"item_id".*export_items/);
});

test('a write waits', async () => {
  const body = { name: 'Desk', price: 1.5, parts: [{ name: 'Leg' }] };
  const calling = call('create_item_items_post', { body });
  await workspace.nextApproval();
  expect(await names()).toEqual(['Lamp']);
  expect(await approved(calling)).toMatchObject({ status: 201, body });
  expect(await names()).toEqual(['Lamp', 'Desk']);
});

test('a file arrives with its name, type and bytes', async () => {
  const body = { file: 'data:image/png;name=a%20b.png;base64,/wANCg==', caption: 'é\r\n--' };
  expect((await approved(call('add_photo_photos_post', { body }))).body).toEqual({
    name: 'a b.png',
    type: 'image/png',
    hex: 'ff000d0a',
    caption: body.caption,
  });
});

test('a delete is blocked', async () => {
  expect((await client.listTools()).tools.filter(({ name }) => name.includes('delete'))).toEqual([]);
  const { _meta } = await call('delete_item_items__item_id__delete', { item_id: '1' });
  expect(_meta['toolgate/error'].code).toBe('blocked');
  expect(await names()).toContain('Lamp');
});
