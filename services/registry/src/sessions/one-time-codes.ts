import { Secret, TOTP } from 'otpauth';
import { hashKey } from '#contracts/keys';

const RECOVERY_CODES = 10;

/** With the defaults of RFC 6238, which are all that some apps can do: SHA-1, six digits, 30 seconds. */
export function newTotp(label: string): { secret: string; uri: string } {
  const totp = new TOTP({ issuer: 'Toolgate', label, secret: new Secret({ size: 20 }) });
  return { secret: totp.secret.base32, uri: totp.toString() };
}

/** Apps show a code in groups, and people copy it that way. */
function plain(code: string): string {
  return code.replace(/[\s-]/g, '').toUpperCase();
}

export function isAppCode(code: string): boolean {
  return /^\d{6}$/.test(plain(code));
}

/** The time step that a code is for. The one before and the one after the present count, since clocks differ. */
export function stepOf(secret: string, code: string, timestamp = Date.now()): number | undefined {
  if (!isAppCode(code)) return undefined;
  const totp = new TOTP({ secret });
  const offset = totp.validate({ token: plain(code), timestamp, window: 1 });
  return offset === null ? undefined : totp.counter({ timestamp }) + offset;
}

export function newRecoveryCodes(): string[] {
  return Array.from({ length: RECOVERY_CODES }, () =>
    new Secret({ size: 10 }).base32.toLowerCase().match(/.{4}/g)!.join('-'),
  );
}

/** A recovery code holds 80 random bits, so a fast hash with the user as its salt is enough. */
export function recoveryHashOf(userId: string, code: string): string {
  return hashKey(`${userId} ${plain(code)}`);
}
