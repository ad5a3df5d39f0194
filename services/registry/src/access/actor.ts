import type { Viewer } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import { RIGHTS } from '#contracts/roles';
import type { Role } from '#contracts/state';

/** Who makes an administrative request, and in which workspace. The guard has checked both. */
export interface Actor {
  workspace: string;
  /** What the audit log calls them. For a person, this is their email address. */
  name: string;
  role: Role;
  /** Missing for the admin key, and for a management key that stands for no person. */
  memberId?: string;
  /** The address belonged to somebody else before this time, so earlier calls in the member's name are not theirs. */
  heldSince?: string;
  /** Set only for a person who is signed in. */
  userId?: string;
  /** The hash of that person's session token. */
  sessionHash?: string;
  /** The management key or operator key with which the request is made. */
  keyId?: string;
  /** When that key expires. */
  expiresAt?: Date | null;
  /** Whether the request is made with the admin key or an operator key. */
  isOperator?: boolean;
}

export function isManager({ role }: Actor): boolean {
  return RIGHTS[role].manages;
}

/** Managers and auditors. Ask this for what somebody may see, and `isManager` for what they may change. */
export function oversees({ role }: Actor): boolean {
  return RIGHTS[role].oversees;
}

export function isReadOnly({ role }: Pick<Actor, 'role'>): boolean {
  return !RIGHTS[role].acts;
}

/** An auditor cannot remove the personal connections that they had, so those must not hide a shared one from them. */
export function asOwner(actor: Actor): string[] {
  return actor.memberId && !isReadOnly(actor) ? [actor.memberId] : [];
}

/** For a question that changes nothing, such as a simulation: an auditor may ask whatever an admin may. */
export function asAsker(actor: Actor): Actor {
  return actor.role === 'auditor' ? { ...actor, role: 'admin' } : actor;
}

export const READ_ONLY = 'An auditor reads everything, and changes nothing.';

/** Somebody as executors know them, who say what they may see and decide. */
export function viewerOf(actor: Actor): Viewer {
  const { name, memberId, heldSince, role } = actor;
  return { name, memberId, heldSince, isManager: isManager(actor), isAuditor: role === 'auditor' };
}

export function forbidden(reason: string): ToolgateError {
  return new ToolgateError('forbidden', reason);
}

/** Only for a member of that workspace: an outsider must not learn that it exists. */
export function suspensionNotice(workspace: string): string {
  return `Your access to the workspace "${workspace}" is suspended, because single sign-on no longer gives it to you. Nothing of yours has been deleted. Ask an admin of the workspace.`;
}

export function secondFactorNotice(workspace: string): string {
  return `The workspace "${workspace}" requires a second factor of its admins and power users. Open it in the console to set one up.`;
}

export function ownMemberId({ memberId }: Actor): string {
  if (!memberId) throw forbidden('This needs a person: sign in, or use a management key of your own.');
  return memberId;
}
