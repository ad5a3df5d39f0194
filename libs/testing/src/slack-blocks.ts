import { z } from 'zod';

const text = (most: number): z.ZodType =>
  z.strictObject({
    type: z.literal('plain_text'),
    text: z.string().min(1).max(most),
    emoji: z.boolean().optional(),
  });

const buttonSchema = z.strictObject({
  type: z.literal('button'),
  text: text(75),
  action_id: z.string().max(255),
  value: z.string().max(2000).optional(),
  url: z.url().max(3000).optional(),
  style: z.enum(['primary', 'danger']).optional(),
});

const blocksSchema = z
  .discriminatedUnion('type', [
    z.strictObject({ type: z.literal('header'), text: text(150) }),
    z.strictObject({ type: z.literal('section'), text: text(3000), expand: z.boolean().optional() }),
    z.strictObject({ type: z.literal('actions'), elements: z.array(buttonSchema).min(1).max(25) }),
  ])
  .array()
  .max(50);

/** Holds blocks to Slack's documented limits. Unlike Slack it takes no `mrkdwn`, which Toolgate must never send. */
export function faultOfBlocks(blocks: unknown): string | undefined {
  return blocksSchema.safeParse(blocks).error?.message;
}
