import createClient from 'openapi-fetch';
import { withLabels } from '../text/field-errors.js';
import { ApiError, type Issuers } from './api-error.js';
import type { paths } from './generated-schema.js';

export const api = createClient<paths>({ baseUrl: document.baseURI });

interface Answer<Body> {
  data?: Body;
  error?: { code?: string; detail?: string; issuers?: Issuers };
  response: Response;
}

/** The body of a successful answer. Anything else is thrown, which is how TanStack Query learns of it. */
export async function bodyOf<Body>(request: Promise<Answer<Body>>): Promise<Body> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    throw new Error('Toolgate could not be reached. Check your connection and try again.', { cause });
  });
  if (response.ok) return data as Body;
  // A proxy in between answers with its own page, not with a problem document.
  throw new ApiError(
    response.status,
    error?.detail ? withLabels(error.detail) : `The server answered with status ${response.status}.`,
    error?.issuers,
    error?.code,
  );
}
