import { z } from 'zod';

export const builtInDetectorSchema = z.enum([
  'secrets',
  'card',
  'iban',
  'us_ssn',
  'email',
  'phone',
  'hidden_text',
]);
export const inspectedSideSchema = z.enum(['arguments', 'results']);
/** Mildest first. */
export const inspectionActionSchema = z.enum(['flag', 'redact', 'review', 'block']);
/** What becomes of images and other content that is no text, under any action but `flag`. */
export const binaryHandlingSchema = z.enum(['withhold', 'pass']);

/** Stands as the detector of a finding about content that could not be inspected. */
export const UNREADABLE = 'unreadable';

const patternDetectorSchema = z.object({ name: z.string(), pattern: z.string() });
const hookDetectorSchema = z.object({
  name: z.string(),
  /**
   * Holds its URL and its signing key, as a webhook's does. Null once the admin or the key that set it up has gone: it
   * is then sent nothing, and calls fail as if it did not answer.
   */
  secretId: z.uuid().nullable(),
  timeoutMs: z.int(),
});
export const detectorSchema = z.union([builtInDetectorSchema, patternDetectorSchema, hookDetectorSchema]);

export const findingSchema = z.object({
  inspectionId: z.uuid(),
  on: inspectedSideSchema,
  detector: z.string().describe('Its name, or "unreadable" for content that could not be inspected'),
  place: z.string().describe('Such as arguments.body or content[0].text. It never holds what was found'),
  count: z.int().describe('How often it was found there'),
  action: inspectionActionSchema,
});

export type BuiltInDetector = z.infer<typeof builtInDetectorSchema>;
export type InspectedSide = z.infer<typeof inspectedSideSchema>;
export type InspectionAction = z.infer<typeof inspectionActionSchema>;
export type PatternDetector = z.infer<typeof patternDetectorSchema>;
export type HookDetector = z.infer<typeof hookDetectorSchema>;
export type Finding = z.infer<typeof findingSchema>;

/** What the findings in a call's arguments demand of its decision. */
export function demandOf(findings: Finding[] | null | undefined): 'review' | 'block' | undefined {
  if (!findings) return undefined;
  return (['block', 'review'] as const).find((effect) =>
    findings.some(({ on, action }) => on === 'arguments' && action === effect),
  );
}

/** The first few findings with this action, as in "secrets in arguments.body". */
export function findingsInWords(findings: Finding[], action: InspectionAction): string {
  const words = findings
    .filter((finding) => finding.action === action)
    .map(
      ({ detector, place }) =>
        `${detector === UNREADABLE ? 'content that cannot be inspected' : detector} in ${place}`,
    );
  return [...new Set(words)].slice(0, 3).join(', ');
}
