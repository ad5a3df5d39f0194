import { identityOf } from '#admin/hosted-programs';
import { secretText } from '#auth/fields.schema';
import { maskUrl, URL_MASK } from '#contracts/credentials';
import { SECRET_FIELDS } from '../api/auth-types.js';
import type { Auth } from './auth.schema.js';
import { faultOfPem } from './client-proof.js';
import { faultOfVariable, programOf, programRequestOf, variablesNeeded } from './hosted-servers.js';
import { type Connection, isSame } from './workspace-model.js';

/** The values of secrets, by the names that `secretsNeeded` gives. */
export type Secrets = Map<string, string>;

/** The API shows a URL only masked, so that is how two are compared. */
export const shownUrl = ({ url }: Pick<Connection, 'url'>): string | undefined =>
  url && maskUrl(new URL(url));

export function originOf(connection: Connection): string | undefined {
  const program = programOf(connection);
  return program ? identityOf(program) : connection.url && new URL(connection.url).origin;
}

/** A server at another URL, or with another command line, may have other tools. */
export function mayHaveOtherTools(before?: Connection, after?: Connection): boolean {
  const sourceOf = (each: Partial<Connection> = {}): unknown => [
    shownUrl(each),
    each.command,
    each.args,
    each.env,
  ];
  return !isSame(sourceOf(before), sourceOf(after));
}

export function hasSameUrlAndAuth(before: Connection, after: Connection): boolean {
  return (
    shownUrl(before) === shownUrl(after) &&
    before.hasClientCertificate === after.hasClientCertificate &&
    isSame([before.auth, programOf(before)], [after.auth, programOf(after)])
  );
}

/** Names the secrets to ask for, as in "github.token". A stored secret is kept wherever the registry lets it be, and then is not asked for. */
export function secretsNeeded(label: string, after: Connection, before?: Connection): string[] {
  if (after.command) return variablesNeeded(after, before).map((name) => `${label}.env.${name}`);
  const needsUrl = after.url?.includes(URL_MASK) && (!before || shownUrl(before) !== shownUrl(after));
  const isKept = before && !takesOwnToken(before.auth) && isSame(destinationOf(before), destinationOf(after));
  const hasCertificate = before?.hasClientCertificate && originOf(before) === originOf(after);
  const certificate =
    after.hasClientCertificate && !hasCertificate ? ['clientCertificate', 'clientCertificateKey'] : [];
  return [...(needsUrl ? ['url'] : []), ...(isKept ? [] : secretFieldsOf(after)), ...certificate].map(
    (field) => `${label}.${field}`,
  );
}

/** The `url` and `auth` of a request that creates or changes the connection, or what a hosted server has in their place. */
export function urlAndAuthOf(
  label: string,
  after: Connection,
  before: Connection | undefined,
  secrets: Secrets,
): object {
  const needed = secretsNeeded(label, after, before);
  const secret = (field: string): string | undefined =>
    needed.includes(`${label}.${field}`) ? secrets.get(`${label}.${field}`) : undefined;
  if (after.command) return programRequestOf(after, (name) => secret(`env.${name}`));
  const { headerNames, hasClientSecret, ...auth } = after.auth;
  const values = headerNames
    ? { headers: Object.fromEntries(headerNames.map((name) => [name, secret(`header.${name}`) ?? ''])) }
    : Object.fromEntries(secretFieldsOf(after).map((field) => [field, secret(field)]));
  // The registry keeps an OAuth setting that a request leaves out, and the file means it to go.
  const stored = before?.auth.type === auth.type ? before.auth : {};
  const removed = Object.entries(stored).flatMap(([field, value]) =>
    value !== undefined && after.auth[field as keyof Auth] === undefined ? [[field, null] as const] : [],
  );
  const certificate = secret('clientCertificate');
  const dropsCertificate = before?.hasClientCertificate && !after.hasClientCertificate;
  return {
    ...(certificate && { clientCertificate: { certificate, privateKey: secret('clientCertificateKey') } }),
    ...(dropsCertificate && { clientCertificate: null }),
    url: before && shownUrl(before) === shownUrl(after) ? undefined : (secret('url') ?? after.url),
    auth: {
      ...auth,
      ...Object.fromEntries(removed),
      ...values,
      ...(hasClientSecret === false && { clientSecret: null }),
      ...(auth.hasIdpClientSecret === false && { idpClientSecret: null }),
      ...(before?.auth.importedKey &&
        !auth.importedKey && {
          importedKey: undefined,
          newKey: auth.clientAuth === 'private_key_jwt' || undefined,
        }),
    },
  };
}

/** Says what is wrong with a secret, if anything, without quoting it. */
export function faultOfSecret(
  name: string,
  value: string,
  connection: Pick<Connection, 'url' | 'command' | 'env'>,
): string | undefined {
  if (connection.command) return faultOfVariable(name, value, connection);
  if (!/(?<!\.header)\.url$/.test(name))
    return value && secretText.safeParse(value).success
      ? faultOfPem(name, value)
      : `${name} must be printable ASCII on one line`;
  const fits =
    URL.canParse(value) && !value.includes(URL_MASK) && shownUrl({ url: value }) === shownUrl(connection);
  return fits ? undefined : `${name} must be the whole URL of which the file has ${shownUrl(connection)}`;
}

/** Each person enters their own token, so the file's author is asked for none. */
function takesOwnToken({ type, grant }: Auth): boolean {
  return grant === 'per_person' && ['bearer', 'headers', 'api_key'].includes(type);
}

function secretFieldsOf({ kind, auth }: Connection): string[] {
  if (takesOwnToken(auth)) return [];
  if (auth.headerNames) return auth.headerNames.map((name) => `header.${name}`);
  if (auth.clientAuth) return auth.importedKey ? ['privateKey'] : [];
  // A server's OAuth client may be a public one.
  if (auth.type === 'oauth' && kind === 'server' && !auth.hasClientSecret) return [];
  const own = Object.entries(SECRET_FIELDS).flatMap(([type, field]) => (type === auth.type ? [field] : []));
  return auth.hasIdpClientSecret ? [...own, 'idpClientSecret'] : own;
}

/** The settings that decide where a secret is sent. If one changes, the secret must be given again. */
function destinationOf(connection: Connection): [Partial<Auth>, string | undefined] {
  const {
    grant,
    scope,
    sendResource,
    dpop,
    signingAlgorithm,
    flow,
    audience,
    resource,
    subjectTokenType,
    ...auth
  } = connection.auth;
  return [auth, auth.clientId ? shownUrl(connection) : originOf(connection)];
}
