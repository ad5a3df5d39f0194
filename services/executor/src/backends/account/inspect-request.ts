import { FormContent } from '#inspection/content/form';
import { TextContent } from '#inspection/content/text';
import { inspectBody, inspectHeaders } from '#inspection/http';
import type { Inspector } from '#inspection/inspector';
import { Upload } from '../../calls/upload.js';
import type { AccountRequest } from './account-request.js';

/** Returns the same request if nothing was redacted. */
export async function inspectRequest(inspector: Inspector, request: AccountRequest): Promise<AccountRequest> {
  const { pathname, search } = request.url;
  // Redacted, a path would name something else.
  const path = await inspector
    .blocking('redact')
    .read(new TextContent(Buffer.from(pathname), { step: 'path' }));
  const query = await inspector.read(new FormContent(Buffer.from(search.slice(1)), { step: 'query' }));
  const headers = await inspectHeaders(inspector, request.headers);
  const { whole, start } = request.upload;
  const body = await inspectBody(
    inspector,
    { bytes: whole ?? start, isWhole: Boolean(whole) },
    request.headers,
  );
  if (!path && !query && !body && headers === request.headers) return request;

  const url = new URL(request.url);
  if (path) url.pathname = path.toString();
  if (query) url.search = query.toString();
  const length = body && headers['content-length'] && { 'content-length': String(body.length) };
  return {
    ...request,
    url,
    headers: { ...headers, ...length },
    upload: body ? new Upload(body) : request.upload,
  };
}
