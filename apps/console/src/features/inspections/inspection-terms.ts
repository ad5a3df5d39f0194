import type { Item } from '../../api/route-types.js';
import type { Term } from '../../components/terms.js';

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

export const ACTIONS: Record<Inspection['action'], Term> = {
  flag: { label: 'Flag', description: 'The finding is recorded, and the call goes on unchanged.' },
  redact: { label: 'Redact', color: 'blue', description: 'What was found is replaced by a marker.' },
  review: { label: 'Review', color: 'yellow', description: 'The call waits for a person.' },
  block: { label: 'Block', color: 'red', description: 'The call is refused, or its result is withheld.' },
};

export const SIDES: Record<Inspection['on'], Term> = {
  arguments: { label: 'Arguments', description: 'What a caller sends, before the tool runs.' },
  results: { label: 'Results', description: 'What a tool answers, before the caller gets it.' },
};

export const isService = (detector: Detector): detector is Extract<Detector, { url: string }> =>
  typeof detector === 'object' && 'url' in detector;

export function detectorLabel(name: string): string {
  if (name === 'unreadable') return 'Content that could not be inspected';
  return Object.hasOwn(DETECTORS, name) ? DETECTORS[name as keyof typeof DETECTORS] : name;
}
