import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

/** From dist/services/registry/src/console, where this file runs. */
const BUNDLE = path.join(import.meta.dirname, '../../../../apps/console');
const NOT_PAGES = /^\/*(api|assets)(\/|$)/i;

const SECURITY_HEADERS = {
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

/** The nonce is for styles alone: the component library writes its theme into a <style> element. */
const contentSecurityPolicy = (nonce: string): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    // The QR code of a second factor is a data: URL.
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'self'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');

type PageRequest = FastifyRequest<{ Params: { '*': string } }>;

/** A program that asks for an unknown path, as OAuth discovery does, must get a 404 and not a page. */
function wantsPage({ params, headers }: PageRequest): boolean {
  if (NOT_PAGES.test(params['*'])) return false;
  return params['*'] === '' || (headers.accept ?? '').includes('text/html');
}

/** Serves the console's files, and its one page at every path that no other route has. */
export async function serveConsole(fastify: FastifyInstance, adminUrl: string): Promise<void> {
  // A proxy strips the path of the public URL, so requests do not show it but the page's own links need it.
  const base = new URL(adminUrl).pathname.replace(/\/*$/, '/').replaceAll('&', '&amp;');

  await fastify.register(fastifyStatic, {
    root: path.join(BUNDLE, 'assets'),
    prefix: '/assets/',
    index: false,
    decorateReply: false,
    // Each file's name holds a hash of its content.
    immutable: true,
    maxAge: '365d',
    setHeaders: (reply) => void reply.headers(SECURITY_HEADERS),
  });

  fastify.get('/*', async (request: PageRequest, reply: FastifyReply) => {
    if (!wantsPage(request)) return reply.callNotFound();
    const nonce = randomBytes(16).toString('base64');
    // Read each time: after a rebuild, a kept copy would name files that are gone.
    const template = await readFile(path.join(BUNDLE, 'index.html'), 'utf8');
    return reply
      .headers({
        ...SECURITY_HEADERS,
        'content-security-policy': contentSecurityPolicy(nonce),
        'cache-control': 'no-store',
      })
      .type('text/html; charset=utf-8')
      .send(template.replaceAll('{{nonce}}', nonce).replace('{{base}}', () => base));
  });
}
