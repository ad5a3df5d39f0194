import { createHash } from 'node:crypto';

/** Prefixes that vendors publish, and that their clients check. Any other beginning could be part of the secret. */
const PUBLIC_PREFIX =
  /^(Bearer )?(gh[pousr]_|github_pat_|glpat-|xox[abpe]-|xapp-|sk-(ant-(api03-)?|proj-|or-v1-)?|[sr]k_(live|test)_|ntn_|secret_|lin_api_|hf_|npm_|sbp_|sntry[su]_|tvly-|pplx-|figd_|shpat_|dop_v1_|AIza|ATATT|SG\.)?/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const MIN_DIGITS = 20;

/**
 * Has the length of the value and a public prefix, and nothing else of it. The rest comes from `seed`, so that a
 * placeholder which a program has saved in its home still works after a restart.
 */
export function placeholderFor(seed: string, value: string): string {
  const prefix = PUBLIC_PREFIX.exec(value)![0];
  const length = Math.max(MIN_DIGITS, value.length - prefix.length);
  const digits = createHash('shake256', { outputLength: length }).update(seed).digest('hex');
  if (UUID.test(value)) return digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  return prefix + digits.slice(0, length);
}
