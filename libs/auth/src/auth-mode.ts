import type { z } from 'zod';
import type { AuthSecret } from '#contracts/credentials';
import type { BaseConnection } from '#contracts/state';

/** All that differs between the ways of authenticating to an upstream. */
export interface AuthMode<Schema extends z.ZodObject = z.ZodObject> {
  /** What the admin API takes as a server's `auth`. */
  schema: Schema;
  /** What to store for it. The registry cannot read a secret back, so it keeps the stored one or takes a new one. */
  store(input: z.output<Schema>, place: Place): AuthPlan;
  /** What the admin API shows beside the type. It has no secret to leave out. */
  show(stored: StoredAuth): object;
  /** Makes the credential for one call. */
  apply<Credential>(sources: Sources<Credential>, person: Person): Promise<Credential>;
  /** Makes headers of what a person enters for themselves. Only modes that have this take `authGrant`. */
  ownHeaders?(entered: Entered, declaredNames: string[]): Record<string, string>;
  /** How an executor gets a new token. Only modes that have this keep a grant. */
  renewal?: 'refresh_token' | 'client_credentials';
  /** Whether somebody signs in to the upstream: `offered` if that can be started, and turns the mode into OAuth. */
  signIn?: 'required' | 'offered';
  /** Each call must bring the person's own token, which then goes only to origins that the workspace lists. */
  forwardsUserToken?: boolean;
  /** The person's token is traded for another, which goes only to listed origins. Only admins set it, on shared servers. */
  exchangesUserToken?: boolean;
}

/** A person's own credential, as they give it. */
interface Entered {
  token?: string;
  headers?: Record<string, string>;
}

/** For whom an upstream is reached. */
export interface Person {
  /** Of the caller, if the upstream is reached for one. */
  id?: string;
  memberId?: string;
  /** What a statement of who calls is made from. */
  ids?: { keyId: string; agentId?: string | null; memberId?: string | null };
  /** Names the caller's lasting home in a hosted server. */
  home?: string;
  /** Used only by a mode that forwards or exchanges it. */
  userToken?: string;
}

/** The columns of a connection that say how to authenticate. */
type StoredAuth = Pick<BaseConnection, 'authType' | 'authSecretId' | 'oauth'> & {
  authHeaderNames: string[];
  authGrant?: BaseConnection['authGrant'];
};

/** The server for which a credential is being stored. */
export interface Place {
  /** Its URL from now on, with any secret part masked. */
  url: string;
  /** The masked part has been given anew, so it may differ. */
  hasNewUrlSecret: boolean;
  /** Missing for a new server. */
  before?: StoredAuth & { url: string };
}

/** Whatever is missing is stored as empty. A new `secret`, once in Vault, takes the place of `authSecretId`. */
export type AuthPlan = Partial<Omit<StoredAuth, 'authType'>> & { secret?: AuthSecret };

/** What a mode builds a credential from. The service that makes the call supplies these, so that a mode does no I/O itself. */
export interface Sources<Credential> {
  /** The server's whole URL, and nothing else. */
  url(): Promise<Credential>;
  /** The URL, and the headers that a manager has entered. */
  storedHeaders(): Promise<Credential>;
  withHeaders(base: Credential, headers: Record<string, string>): Credential;
  /** Adds the token of the connection's OAuth grant, and renews it when it is refused. */
  withGrant(base: Credential): Promise<Credential>;
  /** Adds the token that the person's own was exchanged for, and exchanges anew when it is refused. */
  withExchangedToken(base: Credential): Promise<Credential>;
  /** Makes a 401 from a server that turns out to use OAuth say so. */
  noticingOAuth(base: Credential): Credential;
}

/** Lets the compiler infer a mode's input from its schema. */
export function authMode<Schema extends z.ZodObject>(mode: AuthMode<Schema>): AuthMode<Schema> {
  return mode;
}
