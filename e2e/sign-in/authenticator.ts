import { generateSync } from 'otplib';
import { requestJson } from '#testing/request-json';
import { PASSWORD } from '#testing/test-person';

/** Made by otplib, which shares no code for it with the server's library. A code works once, so a second one is `steps` later. */
export const codeOf = (secret, steps = 0) =>
  generateSync({ secret, epoch: Math.floor(Date.now() / 1000) + steps * 30 });

/** `route` is below /api/v1. */
export function sendTo({ adminUrl }, route, body = undefined, credentials = {}) {
  const [method, path] = route.split(' ');
  return requestJson(`${adminUrl}/api/v1${path}`, credentials, method, body);
}

export async function addSecondFactor({ workspace: { stack }, cookie }) {
  const { secret } = (await sendTo(stack, 'POST /session/second-factor', { password: PASSWORD }, { cookie }))
    .body;
  const confirmed = await sendTo(
    stack,
    'POST /session/second-factor/confirm',
    { code: codeOf(secret) },
    { cookie },
  );
  if (confirmed.status !== 200) throw new Error(`Could not add a second factor: ${confirmed.text}`);
  return { secret, recoveryCodes: confirmed.body.recoveryCodes };
}
