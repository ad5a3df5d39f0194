/** The longest that a rule or an agent can keep an approval open. The claim log is kept for as long. */
export const MAX_APPROVAL_EXPIRY_SECONDS = 7 * 86_400;
