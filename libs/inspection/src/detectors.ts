import type { BuiltInDetector, PatternDetector } from '#contracts/inspections';
import type { Detector } from './detector.js';

const builtIn: Record<BuiltInDetector, () => Promise<Detector>> = {
  secrets: async () => (await import('./built-in/secrets.js')).secrets,
  card: async () => (await import('./built-in/card.js')).card,
  iban: async () => (await import('./built-in/iban.js')).iban,
  us_ssn: async () => (await import('./built-in/us-ssn.js')).usSsn,
  email: async () => (await import('./built-in/email.js')).email,
  phone: async () => (await import('./built-in/phone.js')).phone,
  hidden_text: async () => (await import('./built-in/hidden-text.js')).hiddenText,
};
const loaded: Partial<Record<BuiltInDetector, Promise<Detector>>> = {};

/** A library is imported on first use, so that a service which inspects nothing does not hold it. */
export async function loadDetector(spec: BuiltInDetector | PatternDetector): Promise<Detector> {
  if (typeof spec === 'string') return (loaded[spec] ??= builtIn[spec]());
  return (await import('./pattern.js')).patternDetector(spec);
}
