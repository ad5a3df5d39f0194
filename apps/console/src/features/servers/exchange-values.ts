import type { Server } from '../../api/api-types.js';
import type { Body } from '../../api/route-types.js';

type Auth = Extract<Body<'PATCH /servers/{label}'>['auth'], { type: 'token_exchange' }>;
type TextField = 'audience' | 'resource' | 'idpTokenEndpoint' | 'idpClientId' | 'idpClientSecret';

export interface ExchangeValues extends Record<TextField, string> {
  flow: NonNullable<Auth['flow']>;
  subjectTokenType: NonNullable<Auth['subjectTokenType']>;
}

export function exchangeValuesOf(auth?: Server['auth']): ExchangeValues {
  return {
    flow: auth?.flow ?? 'rfc8693',
    subjectTokenType: auth?.subjectTokenType ?? 'access_token',
    audience: auth?.audience ?? '',
    resource: auth?.resource ?? '',
    idpTokenEndpoint: auth?.idpTokenEndpoint ?? '',
    idpClientId: auth?.idpClientId ?? '',
    idpClientSecret: '',
  };
}

/** The fields that the chosen flow does not show are removed. */
export function exchangeSettingsOf(values: ExchangeValues): Pick<Auth, keyof ExchangeValues> {
  const { flow, subjectTokenType } = values;
  const isIdJag = flow === 'id_jag';
  const given = (field: TextField, isShown: boolean): string | null =>
    (isShown && values[field].trim()) || null;
  return {
    flow,
    subjectTokenType: isIdJag || subjectTokenType === 'access_token' ? null : subjectTokenType,
    audience: given('audience', !isIdJag),
    resource: given('resource', !isIdJag),
    idpTokenEndpoint: given('idpTokenEndpoint', isIdJag),
    idpClientId: given('idpClientId', isIdJag),
    idpClientSecret: given('idpClientSecret', isIdJag) ?? undefined,
  };
}
