import type { Server } from '../../api/api-types.js';
import type { Body } from '../../api/route-types.js';

type Auth = Server['auth'];
type Client = Extract<Body<'PATCH /servers/{label}'>['auth'], { type: 'oauth' }>;
type Chosen = 'clientAuth' | 'signingAlgorithm' | 'assertionAudience';
type Typed = 'privateKey' | 'keyId' | 'certificateThumbprint';

/** How an OAuth client proves itself. A blank stands for the default. */
export type ProofValues = { [Field in Chosen]: NonNullable<Auth[Field]> | '' } & Record<
  Typed | 'dpop',
  string
> & {
    keySource: 'kept' | 'made' | 'imported';
  };

export function proofValuesOf(auth: Auth | undefined, hasKey: boolean): ProofValues {
  return {
    clientAuth: auth?.clientAuth ?? '',
    keySource: hasKey ? 'kept' : 'made',
    privateKey: '',
    signingAlgorithm: auth?.signingAlgorithm ?? '',
    keyId: auth?.keyId ?? '',
    certificateThumbprint: auth?.certificateThumbprint ?? '',
    assertionAudience: auth?.assertionAudience ?? '',
    dpop: String(auth?.dpop ?? ''),
  };
}

export function proofOf(
  values: ProofValues,
): Pick<Client, Chosen | Typed | 'dpop' | 'newKey' | 'clientSecret'> {
  const { clientAuth, keySource } = values;
  return {
    clientAuth: clientAuth || null,
    dpop: values.dpop ? values.dpop === 'true' : null,
    ...(clientAuth && { clientSecret: undefined }),
    ...(clientAuth === 'private_key_jwt' && {
      newKey: keySource === 'made',
      privateKey: keySource === 'imported' ? values.privateKey : undefined,
      signingAlgorithm: values.signingAlgorithm || null,
      keyId: values.keyId.trim() || null,
      certificateThumbprint: values.certificateThumbprint.trim() || null,
      assertionAudience: values.assertionAudience || null,
    }),
  };
}
