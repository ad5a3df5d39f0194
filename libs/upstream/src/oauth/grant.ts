import type {
  AuthorizationServerMetadata,
  DpopAlg,
  OAuthClientInformationMixed,
} from '@modelcontextprotocol/client';
import type { JWK } from 'jose';
import type { ClientCertificate, SigningAlgorithm } from '#contracts/client-keys';
import { hashKey } from '#contracts/keys';
import type { Vendor } from './vendors.js';

/** A grant's own key for DPoP (RFC 9449). */
export interface DpopKey {
  alg: DpopAlg;
  publicJwk: JWK;
  privateJwk: JWK;
}

/** What a client proves itself with, other than a secret. */
export interface ClientProof {
  /** Its key in Vault's transit engine, and the header of its assertions. */
  key?: { name: string; header: { alg: SigningAlgorithm }; audience?: 'issuer' | 'token_endpoint' };
  certificate?: ClientCertificate;
  /** The authorization server knows the client by that certificate (RFC 8705). */
  isKnownByCertificate?: boolean;
}

/** Where tokens come from, and what they are for. */
export interface Issuance {
  server: AuthorizationServerMetadata & {
    revocation_endpoint?: string;
    dpop_signing_alg_values_supported?: string[];
    mtls_endpoint_aliases?: Record<string, unknown>;
    vendor?: Vendor;
    /** Where the metadata came from, if the issuer's own origin has none. */
    borrowedFrom?: string;
    /** What Entra calls itself, if `issuer` has a tenant's domain or stands for several tenants. */
    tenantIssuer?: string;
  };
  /** With its secret, so that the grant can still be revoked when the connection has gone. */
  client: OAuthClientInformationMixed & ClientProof;
  dpopKey?: DpopKey;
  /** Composio stands in for the authorization server. A grant's refresh token is then the id of its connected account. */
  broker?: 'composio';
  /** Where a provider departs from the OAuth specifications. */
  quirks?: { isJson: boolean; hasPkce: boolean; hasIssuer: boolean };
  resource?: string;
  scope?: string;
  /** Sent with a refresh, for a server that would not know otherwise what the new token is for. */
  refreshScope?: string;
}

/** An upstream's tokens, as Vault holds them. Only an executor writes one. */
export interface Grant extends Issuance {
  /** Empty if Composio withholds it. */
  accessToken: string;
  /** The access token works only with proofs by `dpopKey`. */
  isBound?: boolean;
  refreshToken?: string;
  connectedAt: string;
  /** Of the sign-in that made it, by which a reloaded page is recognised. */
  stateHash?: string;
  /** In milliseconds since 1970; missing if the token has no stated lifetime. */
  renewAt?: number;
  expiresAt?: number;
  /** What the upstream has since asked for. */
  wantedScope?: string;
  /** Earlier sign-ins, to be revoked with this one. Revoking them sooner would, at some servers, end this one too. */
  replaced?: Grant[];
  /** Why only its owner can mend it. */
  refusal?: string;
}

type NeededByCalls =
  'accessToken' | 'isBound' | 'dpopKey' | 'connectedAt' | 'renewAt' | 'expiresAt' | 'refusal';

/** The part of a grant that a call needs. Vault decrypts it for every call, so it leaves out the metadata, the client and the refresh token. */
export interface Token extends Pick<Grant, NeededByCalls> {
  hasRefreshToken: boolean;
  /** The whole grant, if Composio withholds the access token and makes the request itself. */
  brokered?: Grant;
}

export function tokenOf(grant: Grant): Token {
  const { accessToken, isBound, dpopKey, connectedAt, renewAt, expiresAt, refusal } = grant;
  return {
    accessToken,
    isBound,
    dpopKey,
    connectedAt,
    renewAt,
    expiresAt,
    refusal,
    hasRefreshToken: Boolean(grant.refreshToken),
    brokered: accessToken ? undefined : grant,
  };
}

/** Names a token between services, without the token travelling. */
export function fingerprintOf({ accessToken }: Pick<Grant, 'accessToken'>): string {
  return hashKey(accessToken);
}

export function authorizationOf({ isBound, accessToken }: Token): string {
  return `${isBound ? 'DPoP' : 'Bearer'} ${accessToken}`;
}

export function isPast(time?: number): boolean {
  return time !== undefined && time <= Date.now();
}
