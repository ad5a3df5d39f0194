import { z } from 'zod';
import {
  binaryHandlingSchema,
  builtInDetectorSchema,
  inspectedSideSchema,
  inspectionActionSchema,
  UNREADABLE,
} from '#contracts/inspections';
import { isObject } from '#contracts/json';
import { text, webUrlSchema } from '#contracts/text.schema';
import { newRuleSchema } from './rule.schema.js';

const rule = newRuleSchema.shape;
const BUILT_IN: string[] = builtInDetectorSchema.options;
const MAX_DETECTORS = 20;

/** It goes into the marker `[redacted:NAME]`, which must be safe inside JSON, forms and headers. */
const detectorName = z
  .string()
  .regex(/^[\w-]{1,40}$/, { error: 'must be 1 to 40 letters, digits, "_" and "-"' })
  .refine((name) => ![...BUILT_IN, UNREADABLE].includes(name.toLowerCase()), {
    error: `must be neither the name of a built-in detector nor "${UNREADABLE}"`,
  });

const patternSchema = z.strictObject({
  // It is not trimmed, since a space at either end is part of a pattern.
  pattern: z
    .string()
    .min(1)
    .max(1000)
    .refine((pattern) => text(1000).safeParse(pattern).success, {
      error: 'must not hold NUL or half a surrogate pair',
    })
    .describe('In the syntax of RE2'),
  name: detectorName.default('pattern'),
});
const serviceSchema = z.strictObject({
  url: webUrlSchema.describe('Shown masked. In a change, the masked URL keeps the service as it is'),
  name: detectorName.default('hook'),
  timeoutMs: z.int().min(1).max(30_000).default(2000),
});

const detectorSchema = z
  .union([builtInDetectorSchema, patternSchema, serviceSchema], {
    // Of the three ways in which it failed, only that of the form which was meant is of use.
    error: ({ input, errors }) => {
      const form = isObject(input) ? ['pattern', 'url'].findIndex((field) => field in input) : -1;
      const issue = form >= 0 ? errors[form + 1]?.[0] : undefined;
      if (issue) return [...issue.path, issue.message].join(': ');
      const unknown = typeof input === 'string' ? `there is no detector "${input.slice(0, 40)}". It ` : '';
      return `${unknown}must be one of ${BUILT_IN.join(', ')}, or { "pattern": … } or { "url": … }`;
    },
  })
  .describe(`One of ${BUILT_IN.join(', ')}; or { pattern, name }; or { url, name, timeoutMs }`);

const settings = {
  name: rule.name,
  on: inspectedSideSchema,
  detect: z.array(detectorSchema).min(1).max(MAX_DETECTORS),
  action: inspectionActionSchema.describe('Only arguments can be reviewed'),
  binary: binaryHandlingSchema.describe(
    'What becomes of images and other content that is no text, under any action but flag',
  ),
};

export const newInspectionSchema = z.strictObject({
  connection: rule.connection,
  target: rule.target.default('*'),
  ...settings,
  binary: settings.binary.default('withhold'),
  force: rule.force,
});
export const inspectionPatchSchema = z.strictObject(settings).partial();

export const inspectionViewSchema = z.object({
  id: z.uuid(),
  connection: rule.connection,
  target: rule.target,
  ...settings,
  matchesNothing: z.boolean().describe('Its connection does not list the tool, prompt or scope at present'),
  service: z
    .object({
      madeBy: z.string().describe('Who gave its URL'),
      madeWith: z.uuid().nullable().describe('The management key that gave it, and with which it ends'),
      owner: z.string().nullable().describe('The admin with whom it ends: who gave it, or who was handed it'),
      ended: z
        .boolean()
        .describe('It is sent nothing more, and the calls that it covers fail until its URL is given again'),
    })
    .nullable()
    .describe('Of its outside service, if it has one'),
  createdAt: z.iso.datetime(),
});
export const savedInspectionSchema = inspectionViewSchema.extend({
  secret: z.string().optional().describe('The signing secret of a new outside service, shown this once'),
});

export type WrittenDetector = z.infer<typeof detectorSchema>;
export type WrittenService = z.infer<typeof serviceSchema>;
export type NewInspection = z.infer<typeof newInspectionSchema>;
export type InspectionPatch = z.infer<typeof inspectionPatchSchema>;
export type InspectionView = z.infer<typeof inspectionViewSchema>;
export type SavedInspection = z.infer<typeof savedInspectionSchema>;
