import type { IncomingMessage } from 'node:http';
import { type HostAndPort, readHostAndPort } from '#contracts/allowed-hosts';
import { ToolgateError } from '#contracts/errors';

export interface Origin {
  destination: HostAndPort;
  isTls: boolean;
}

export interface Target extends Origin {
  path: string;
  /** The value of the Host header. */
  authority: string;
}

/** Where a request goes. Inside a tunnel that is settled, and the request can only agree. */
export function targetOf(request: IncomingMessage, tunnel?: Origin): Target {
  const [, scheme, authority, rest = request.url!] = /^(https?):\/\/([^/?#]*)(.*)$/i.exec(request.url!) ?? [];
  const isTls = tunnel?.isTls ?? scheme?.toLowerCase() === 'https';
  const defaultPort = isTls ? 443 : 80;
  const destination = tunnel?.destination ?? readHostAndPort(authority ?? '', defaultPort);
  const path = scheme && !rest.startsWith('/') ? `/${rest}` : rest;
  if (!destination || !path.startsWith('/'))
    throw new ToolgateError('invalid_request', "Toolgate's proxy takes CONNECT, or the whole URL of a host.");

  const { host, port } = destination;
  for (const text of [authority ?? [], request.headersDistinct.host ?? []].flat()) {
    if (!names(text, destination))
      throw new ToolgateError('forbidden', `This request goes to ${host}:${port}, but names another host.`);
  }
  return { destination, isTls, path, authority: port === defaultPort ? host : `${host}:${port}` };
}

export function names(text: string, { host, port }: HostAndPort): boolean {
  const named = readHostAndPort(text, port);
  return named?.host === host && named.port === port;
}
