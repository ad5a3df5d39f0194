import type { Item } from '../../api/route-types.js';

export type Inspection = Item<'GET /inspections'>;
export type Detector = Inspection['detect'][number];

export const DETECTORS: Record<Extract<Detector, string>, string> = {
  secrets: 'Secrets',
  card: 'Card numbers',
  iban: 'IBANs',
  us_ssn: 'US Social Security numbers',
  email: 'Email addresses',
  phone: 'Phone numbers',
  hidden_text: 'Hidden text',
};

export const FINDING_ACTIONS: Record<Inspection['action'], { label: string; color: string }> = {
  flag: { label: 'Flag', color: 'gray' },
  redact: { label: 'Redact', color: 'blue' },
  review: { label: 'Review', color: 'yellow' },
  block: { label: 'Block', color: 'red' },
};

export function detectorLabel(name: string): string {
  if (name === 'unreadable') return 'Content that could not be inspected';
  return Object.hasOwn(DETECTORS, name) ? DETECTORS[name as keyof typeof DETECTORS] : name;
}
