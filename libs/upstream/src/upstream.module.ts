import { Module } from '@nestjs/common';
import { CredentialReader } from './credentials/credential-reader.js';
import { OwnCredentials } from './credentials/own-credentials.js';
import { SecretReader } from './secrets/secret-reader.js';
import { Egress } from './egress/egress.js';
import { Connector } from './mcp/connector.js';
import { MessageReader } from './mcp/message-reader.js';
import { ExchangeReader } from './oauth/exchange-reader.js';
import { GrantReader } from './oauth/grant-reader.js';

@Module({
  providers: [
    Egress.provider,
    SecretReader,
    ExchangeReader,
    GrantReader,
    OwnCredentials,
    CredentialReader,
    MessageReader,
    Connector,
  ],
  exports: [Egress, SecretReader, CredentialReader, Connector],
})
export class UpstreamModule {}
