import { serveOnLoopback } from '#testing/loopback-server';

export async function prepare() {
  const pets = await serveOnLoopback((_request, response) =>
    response.setHeader('content-type', 'application/json').end('{"id":7,"name":"Rex"}'),
  );
  return { 'https://pets.example.com': pets.origin };
}
