import type { AccountAuth } from '#admin/account.schema';
import type { AgentPatch, NewAgent } from '#admin/agent.schema';
import type { ApprovalQuery } from '#admin/approval.schema';
import type { ActivityQuery, ExportQuery } from '#admin/audit.schema';
import type { RiskPatch } from '#admin/connection.schema';
import type { Connect } from '#admin/grant.schema';
import type { NewInspection, WrittenDetector } from '#admin/inspection.schema';
import type { NewKey } from '#admin/key.schema';
import type { NewPerson } from '#admin/people.schema';
import type { PersonalConnections } from '#admin/personal-connection.schema';
import type { ProviderImport } from '#admin/provider.schema';
import type { NewRule } from '#admin/rule.schema';
import type { NewServer } from '#admin/server.schema';
import type { NewWebhook } from '#admin/webhook.schema';
import type { AuthInput } from '#auth/auth-modes';

/**
 * Lists the values of one of the API's enums, and the compiler refuses a list that has one too few or too many.
 * Reading them from the schemas would load zod, which more than doubles the time that a command takes to start.
 */
function valuesOf<Value extends string | null | undefined>(
  values: Record<NonNullable<Value>, true>,
): NonNullable<Value>[] {
  return Object.keys(values) as NonNullable<Value>[];
}

export const EFFECTS = valuesOf<NewRule['effect']>({ allow: true, review: true, block: true });
export const APPROVERS = valuesOf<NewRule['approver']>({ any: true, other: true });
export const RISKS = valuesOf<RiskPatch[string]>({ read: true, write: true, destructive: true });
export const AVAILABILITIES = valuesOf<NewServer['availability']>({
  granted: true,
  opt_in: true,
  everyone: true,
});
export const ACCEPT_CHANGES = valuesOf<NewServer['acceptChanges']>({ manual: true, automatic: true });
export const SESSION_MODES = valuesOf<NewServer['sessionMode']>({
  caller: true,
  client_session: true,
  shared: true,
});
export const SERVER_AUTH_TYPES = valuesOf<AuthInput['type']>({
  none: true,
  bearer: true,
  headers: true,
  oauth: true,
  client_credentials: true,
  forward_user_token: true,
  token_exchange: true,
});
export const ACCOUNT_AUTH_TYPES = valuesOf<AccountAuth['type']>({
  oauth: true,
  api_key: true,
  composio: true,
  none: true,
});
export const GRANTS = valuesOf<Connect['grant']>({ shared: true, per_person: true });
export const AGENT_KINDS = valuesOf<NewAgent['kind']>({ bound: true, base: true, portable: true });
export const CHANGEABLE_AGENT_KINDS = valuesOf<AgentPatch['kind']>({ bound: true, base: true });
export const TOOL_MODES = valuesOf<NewAgent['toolMode']>({ all: true, search: true });
export const KEY_KINDS = valuesOf<NewKey['kind']>({
  agent: true,
  webhook: true,
  personal: true,
  management: true,
  platform: true,
});
export const APPROVAL_STATUSES = valuesOf<ApprovalQuery['status']>({
  pending: true,
  approved: true,
  denied: true,
  expired: true,
  cancelled: true,
});
export const AUDIT_KINDS = valuesOf<ExportQuery['kind']>({ call: true, change: true, count: true });
export const EXPORT_FORMATS = valuesOf<ExportQuery['format']>({ jsonl: true, csv: true });
export const ACTIVITY_RANGES = valuesOf<ActivityQuery['range']>({
  '1h': true,
  '24h': true,
  '7d': true,
  '30d': true,
});
export const PERSONAL_CONNECTIONS = valuesOf<PersonalConnections>({
  everyone: true,
  groups: true,
  managers: true,
  nobody: true,
});
export const ROLES = valuesOf<NewPerson['role']>({
  member: true,
  auditor: true,
  power_user: true,
  admin: true,
});
export const DETECTORS = valuesOf<Extract<WrittenDetector, string>>({
  secrets: true,
  card: true,
  iban: true,
  us_ssn: true,
  email: true,
  phone: true,
  hidden_text: true,
});
export const INSPECTED_SIDES = valuesOf<NewInspection['on']>({ arguments: true, results: true });
export const INSPECTION_ACTIONS = valuesOf<NewInspection['action']>({
  flag: true,
  redact: true,
  review: true,
  block: true,
});
export const BINARY_HANDLINGS = valuesOf<NewInspection['binary']>({ withhold: true, pass: true });
export const SCHEMES = valuesOf<ProviderImport['scheme']>({ https: true, http: true });
export const WEBHOOK_FORMATS = valuesOf<NewWebhook['format']>({ standard: true, slack: true });
export const EVENTS = valuesOf<NewWebhook['events'][number]>({
  'approval-requested': true,
  'approval-answered': true,
  'approval-decided': true,
  'tool-catalog-changed': true,
  'call-finished': true,
});
