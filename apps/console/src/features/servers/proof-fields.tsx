import { TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Server } from '../../api/api-types.js';
import { FieldRow, MoreFields } from '../../components/form.js';
import { Snippet } from '../../components/snippet.js';
import { type Term, TermSelect } from '../../components/terms.js';
import { PemInput } from '../connections/certificate-fields.js';
import type { ProofValues } from './proof-values.js';
import type { ServerValues } from './server-values.js';

const CLIENT_AUTHS: Record<ProofValues['clientAuth'], Term> = {
  '': { label: 'A secret', description: 'Or nothing, if it is a public client.' },
  private_key_jwt: {
    label: 'A key (private_key_jwt)',
    description: 'Vault signs, and the key never leaves it.',
  },
  tls_client_auth: { label: 'A certificate (tls_client_auth)', description: 'The client certificate below.' },
};
const DPOP = {
  '': { label: 'If the server calls for it', description: 'Binds tokens to a key.' },
  true: { label: 'Always', description: 'Present sign-ins stay as they are.' },
  false: { label: 'Never', description: 'Present sign-ins stay as they are.' },
};
const NEW_KEYS = {
  made: {
    label: 'Vault makes a new one',
    description: 'After saving, register the public key shown in the settings.',
  },
  imported: { label: 'Import one' },
};
const ALGORITHMS = {
  '': { label: 'As fits the key' },
  ES256: { label: 'ES256' },
  RS256: { label: 'RS256' },
  PS256: { label: 'PS256' },
};
const AUDIENCES = {
  '': { label: 'The usual one' },
  issuer: { label: 'The issuer' },
  token_endpoint: { label: 'The token endpoint' },
};

interface ProofProps {
  form: UseFormReturnType<ServerValues>;
}

export function ProofChoice({ form }: ProofProps): ReactNode {
  return (
    <FieldRow>
      <TermSelect
        label="The client proves itself by"
        terms={CLIENT_AUTHS}
        {...form.getInputProps('clientAuth')}
      />
      <TermSelect label="DPoP" terms={DPOP} {...form.getInputProps('dpop')} />
    </FieldRow>
  );
}

export function KeyFields({ form, stored }: ProofProps & { stored?: Server['clientKey'] }): ReactNode {
  const { clientAuth, keySource, authType } = form.values;
  if (
    clientAuth !== 'private_key_jwt' ||
    !['oauth', 'client_credentials', 'token_exchange'].includes(authType)
  )
    return null;
  const sources = { ...(stored && { kept: { label: 'Keep the present one' } }), ...NEW_KEYS };
  return (
    <>
      <TermSelect label="Signing key" terms={sources} {...form.getInputProps('keySource')} />
      {keySource === 'imported' && (
        <PemInput
          label="Private key"
          description="In PEM. Kept in Vault, and never shown again."
          required
          {...form.getInputProps('privateKey')}
        />
      )}
      {stored && keySource === 'kept' && (
        <>
          <Snippet label="JWKS URL to register">{stored.jwksUrl}</Snippet>
          <Snippet label="Or its public key">{stored.publicKey.trim()}</Snippet>
          <Snippet label="Or as a JWK">{JSON.stringify(stored.jwk)}</Snippet>
        </>
      )}
      <MoreFields label="More about the key">
        <FieldRow>
          <TermSelect
            label="Signing algorithm"
            terms={ALGORITHMS}
            {...form.getInputProps('signingAlgorithm')}
          />
          <TermSelect
            label="Assertion audience"
            terms={AUDIENCES}
            {...form.getInputProps('assertionAudience')}
          />
          <TextInput label="Key ID" placeholder="If you were given one" {...form.getInputProps('keyId')} />
          <TextInput
            label="Certificate thumbprint"
            placeholder="As Entra shows it"
            {...form.getInputProps('certificateThumbprint')}
          />
        </FieldRow>
      </MoreFields>
    </>
  );
}
