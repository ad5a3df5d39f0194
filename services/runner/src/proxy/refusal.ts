import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { errorStatus } from '#contracts/errors';
import { brokenConnection } from '#upstream/egress/egress';

/** Of an error that is not ours only the code is told, since its text may quote a header. */
function describe(error: unknown): { status: number; reason: string; body: string } {
  const { code, message } = brokenConnection(error);
  // Of a refused CONNECT most clients show only the status line.
  const reason = message.replace(/[^ -~]/g, '?');
  return { status: code === 'egress_refused' ? 403 : errorStatus[code], reason, body: `${reason}\n` };
}

export function refuseRequest(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const { status, reason, body } = describe(error);
  response.req.unpipe().resume();
  response
    .writeHead(status, reason, { 'Content-Type': 'text/plain', 'Content-Length': body.length })
    .end(body);
}

export function refuseTunnel(socket: Socket, error: unknown): void {
  const { status, reason, body } = describe(error);
  const headers = `Content-Type: text/plain\r\nContent-Length: ${body.length}\r\nConnection: close`;
  socket.resume().end(`HTTP/1.1 ${status} ${reason}\r\n${headers}\r\n\r\n${body}`, () => socket.destroy());
}
