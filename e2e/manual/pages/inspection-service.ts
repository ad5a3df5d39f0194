import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '#testing/loopback-server';

/** A service that knows one name. */
export async function prepare() {
  const service = await serveOnLoopback(async (request, response) => {
    const { text } = await json(request);
    const findings = [...text.matchAll(/Ann/g)].map(({ index }) => ({ start: index, end: index + 3 }));
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ findings }));
  });
  return { 'https://dlp.example.com': service.origin };
}
