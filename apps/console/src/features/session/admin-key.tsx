// Some requests need the instance's admin key. The key is a parameter of each, and is stored nowhere.
import { PasswordInput, type PasswordInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { isRefusal } from '../../api/api-error.js';

type AsOperator = { headers: Record<string, string> };

export async function withAdminKey<Value>(
  typed: string,
  send: (as: AsOperator) => Promise<Value>,
): Promise<Value> {
  const key = typed.trim();
  const wrongKey = new Error('This is not the admin key.');
  // `fetch` would refuse such a header as if the network had failed.
  if (!/^[\x21-\x7e]+$/.test(key)) throw wrongKey;
  return send({ headers: { authorization: `Bearer ${key}` } }).catch((error: unknown) => {
    throw isRefusal(error, 401, 403) ? wrongKey : error;
  });
}

export function AdminKeyInput(input: PasswordInputProps): ReactNode {
  return (
    <PasswordInput
      label="Admin key"
      description="Or an operator key. With npm start, the admin key is in connection.json in Toolgate’s home. This page keeps it in memory only, until you leave."
      autoComplete="off"
      required
      {...input}
    />
  );
}
