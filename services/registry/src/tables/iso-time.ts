import { Column } from 'typeorm';

/** A time that may be missing, read as the text that the state has. */
export function IsoTimeColumn(): PropertyDecorator {
  const from = (time: Date | null): string | null => time?.toISOString() ?? null;
  return Column('timestamptz', { nullable: true, transformer: { from, to: (time: unknown) => time } });
}
