import { Injectable } from '@nestjs/common';
import type { Connection, ConnectionKind, ConnectionOf } from '#contracts/state';
import type { Backend } from '../calls/backend.js';
import { AccountBackend } from './account/account.backend.js';
import { BuiltInBackend } from './built-in/built-in.backend.js';
import { HostedBackend } from './mcp/hosted.backend.js';
import { McpBackend } from './mcp/mcp.backend.js';

/** The backend for each kind of connection. The compiler demands one for every kind. */
@Injectable()
export class Backends {
  private readonly byKind: { [Kind in ConnectionKind]: Backend<ConnectionOf<Kind>> };

  constructor(
    server: McpBackend,
    private readonly hosted: HostedBackend,
    account: AccountBackend,
    builtIn: BuiltInBackend,
  ) {
    this.byKind = { server, account, 'built-in': builtIn };
  }

  of({ kind, program }: Connection): Backend {
    return (program ? this.hosted : this.byKind[kind]) as Backend;
  }
}
