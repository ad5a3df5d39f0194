import type { ErrorCode } from './errors.js';

/** The text of docs/reference/errors.md. It is apart from the codes, so that no service loads it. */
export const errorDescriptions: Record<ErrorCode, [meaning: string, advice: string]> = {
  invalid_request: [
    'The request is malformed, or a field is missing, unknown or invalid.',
    'Correct what the message names.',
  ],
  invalid_arguments: [
    'Toolgate cannot accept the arguments or the path of the call.',
    'Correct what the message names.',
  ],
  header_mismatch: [
    'An MCP header says something other than the body of the request.',
    'Make the client send the same value in both.',
  ],
  unknown_method: [
    'Toolgate or the server does not offer this MCP method.',
    'Check the method against the capabilities of the endpoint.',
  ],
  unauthenticated: [
    'The key, token or sign-in is missing, wrong, expired or revoked.',
    'Sign in again, or use another key.',
  ],
  second_factor_required: [
    'The password was right, and the user has a second factor.',
    "Send the authenticator's code or a recovery code as `code`.",
  ],
  forbidden: [
    'The role or the kind of key does not permit this request.',
    'Use a key that may do it, or ask an admin.',
  ],
  blocked: [
    'Policy or an inspection refuses the call.',
    'Do not retry. `toolgate rules explain` shows which rule decides.',
  ],
  review_required: [
    'Policy wants a review, and this kind of request, such as a subscription, cannot wait for one.',
    'Ask a manager for a rule that allows it.',
  ],
  paused: [
    'Somebody has paused the calls that this one belongs to.',
    'Make no more calls until a person lifts the pause.',
  ],
  result_withheld: [
    'The tool has run, and an inspection keeps its result from the caller.',
    'Do not repeat the call. The audit log says what was found.',
  ],
  not_bound: [
    'The key may not act as the agent, or for the person, that the request names.',
    "Use a platform key that has this agent and this person's group.",
  ],
  host_not_allowed: [
    'The account or hosted server may not reach this host.',
    'Use one of its hosts, or have an admin allow the host.',
  ],
  approval_pending: [
    "The call waits for a person's approval, and has not run.",
    'Show the link in `approval` to a person, and collect the result later.',
  ],
  approval_denied: [
    'A person has denied the call.',
    'Do not retry. The message gives the reason, if there is one.',
  ],
  expired: [
    'An approval, a stored result or a sign-in request has passed its time. This is not a denial.',
    'Start again. For a call, check `ran` first.',
  ],
  withdrawn: [
    'A waiting or running call was cancelled, or something that it depends on has changed.',
    'Check `ran`, and make the call again if you still want it.',
  ],
  unknown_call: [
    'This caller has no stored call with that id.',
    'Use the id and the caller of the original call.',
  ],
  not_found: [
    'The thing that the path names does not exist, or you may not see it.',
    'Check the name and the workspace.',
  ],
  unknown_name: [
    'No tool, prompt, resource or account of this name is available to the caller.',
    'List the names again, and check that the server is granted.',
  ],
  unknown_session: ['The MCP session does not exist or has ended.', 'Initialize a new session.'],
  conflict: [
    'The request clashes with the present state, as when a label is taken.',
    'Read the present state, and decide again.',
  ],
  request_too_large: [
    'The request is larger than a limit, which the message names.',
    'Send less, or raise the limit.',
  ],
  unsupported_media_type: [
    'The body has a content type that this route does not take.',
    'Send it as `application/json`.',
  ],
  credential_required: [
    'The change needs a secret, or may not keep the stored one.',
    'Give the secret in the same request.',
  ],
  authorization_required: [
    'Nobody has signed in to the server or account for this caller, or the sign-in has ended.',
    'Open the link in the message, and connect.',
  ],
  rate_limited: [
    'The caller or the server has had too many requests, or Toolgate has no room for this one.',
    'Wait for `retryAfterMs`, and try again.',
  ],
  quota_exceeded: [
    'The call would pass a quota.',
    'Wait for `retryAfterMs`, or ask a manager to raise the quota.',
  ],
  cancelled: ['The client cancelled the call or broke off the request.', 'Check `ran` before you repeat it.'],
  internal: ['Toolgate met a fault of its own.', 'Look in the logs of the services, and report it.'],
  egress_refused: [
    'The address is private or denied, so Toolgate does not connect to it.',
    'Have the operator [permit it](configuration.md#egress), if that is safe.',
  ],
  upstream_dns: ["The upstream's name does not resolve.", 'Check the URL, and DNS where Toolgate runs.'],
  upstream_tls: [
    'The TLS handshake with the upstream failed.',
    'Check its certificate. For a private CA, set `NODE_EXTRA_CA_CERTS`.',
  ],
  upstream_unreachable: [
    'The connection to the upstream failed.',
    'Check that it runs, and that Toolgate can reach it.',
  ],
  upstream_unauthorized: [
    "The upstream refuses Toolgate's credential for it.",
    'Have a manager replace the credential.',
  ],
  upstream_oauth: [
    "The upstream's OAuth metadata or authorization server cannot be used.",
    "Correct the server's `auth` as the message says.",
  ],
  upstream_not_mcp: [
    'The URL redirects elsewhere, or speaks no MCP revision that Toolgate knows.',
    'Register the final URL of the MCP endpoint.',
  ],
  upstream_failed: [
    'The upstream answered with a failure, or stopped during the call.',
    'Check `ran` before you repeat the call.',
  ],
  upstream_invalid: [
    "The upstream's answer cannot be read, or breaks the protocol.",
    'Check `ran`, and tell whoever runs the upstream.',
  ],
  upstream_too_large: [
    "The upstream's answer is larger than a limit.",
    'Ask for less, or raise the limit. The tool may have run.',
  ],
  upstream_busy: [
    'The upstream has no room for another call or session.',
    'Try again later, or raise the limit that the message names.',
  ],
  inspection_failed: [
    'An outside inspection service has failed, so Toolgate cannot clear the call or its result.',
    'Mend that service. Check `ran` before you repeat the call.',
  ],
  circuit_open: [
    'The last calls to this upstream got no answer, so Toolgate refuses calls to it for a moment.',
    'Wait for `retryAfterMs`, and try again.',
  ],
  unavailable: [
    'A part of Toolgate, or PostgreSQL, NATS or Vault, does not answer.',
    'Check `ran`, and try again later. `toolgate doctor` finds the part.',
  ],
  upstream_timeout: [
    'The upstream did not answer in time.',
    'Check `ran` before you repeat the call, or raise `callTimeoutSeconds`.',
  ],
};
