import type { StoredCall } from './stored-call.entity.js';

/** What every executor hears when a stored call changes. */
export interface CallChanged {
  id: string;
  /** An asynchronous call has become ready. */
  isDue?: boolean;
  /** Whoever runs the call is to stop it. */
  cancel?: boolean;
  joinKey?: JoinKey;
}

/** What a repeat of a reviewed call has in common with it, and until when it joins it. */
export interface JoinKey {
  id: string;
  callerAndTool: string;
  digest: string;
  until: number;
}

export function joinKeyOf({ id, callerId, tool, digest, isJoinable, expiresAt }: StoredCall): JoinKey {
  return { id, callerAndTool: callerId + tool, digest, until: isJoinable ? expiresAt.getTime() : 0 };
}
