import { api, bodyOf } from './api-client.js';
import type { Answer, Input, Route } from './route-types.js';

interface Options {
  signal?: AbortSignal;
  parseAs?: 'text';
  bodySerializer?(): string;
}

const sendUntyped = api.request as (
  method: string,
  url: string,
  init: object,
) => Parameters<typeof bodyOf>[0];

export function request<Name extends Route>(
  workspace: string,
  route: Name,
  input: Input<Name>,
  options?: Options,
): Promise<Answer<Name>> {
  const [method, path] = route.split(' ') as [string, string];
  const { query, body, exactArguments, ...names } = input as Input<Name> & { body?: object };
  return bodyOf(
    sendUntyped(method, `/api/v1/workspaces/{workspace}${path === '/' ? '' : path}`, {
      params: { path: { ...names, workspace }, query },
      body,
      ...(exactArguments && {
        bodySerializer: () => `${JSON.stringify(body).slice(0, -1)},"arguments":${exactArguments}}`,
      }),
      ...options,
    }),
  ) as Promise<Answer<Name>>;
}

/** The answer as it was sent, with every digit. */
export function requestText<Name extends Route>(
  workspace: string,
  route: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<string> {
  return request(workspace, route, input, { signal, parseAs: 'text' }) as Promise<string>;
}
