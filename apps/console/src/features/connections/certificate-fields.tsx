import { Checkbox, Text, Textarea, type TextareaProps } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Server } from '../../api/api-types.js';
import { FieldRow, MoreFields } from '../../components/form.js';
import type { CertificateValues } from './certificate-values.js';

export function PemInput(input: TextareaProps): ReactNode {
  // Some browsers send what they spell-check to a service.
  return <Textarea rows={4} autoComplete="off" spellCheck={false} {...input} />;
}

export function CertificateFields<Values extends CertificateValues>({
  form,
  stored,
}: {
  form: UseFormReturnType<Values>;
  stored?: Server['clientCertificate'];
}): ReactNode {
  const placeholder = stored ? 'Stored. Leave blank to keep it' : undefined;
  return (
    <MoreFields label={stored ? 'Client certificate (stored)' : 'Add a client certificate'}>
      <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
        {stored
          ? `${stored.subject}, valid until ${new Date(stored.expiresAt).toLocaleString()}.`
          : 'For an upstream that wants mutual TLS.'}
      </Text>
      {stored && (
        <Checkbox
          label="Remove the certificate"
          {...form.getInputProps('removesCertificate', { type: 'checkbox' })}
        />
      )}
      {!form.values.removesCertificate && (
        <FieldRow>
          <PemInput
            label="Certificate"
            description="In PEM, with any intermediate ones."
            placeholder={placeholder}
            {...form.getInputProps('certificate')}
          />
          <PemInput
            label="Its private key"
            description="Kept in Vault, and never shown again."
            placeholder={placeholder}
            {...form.getInputProps('certificateKey')}
          />
        </FieldRow>
      )}
    </MoreFields>
  );
}
