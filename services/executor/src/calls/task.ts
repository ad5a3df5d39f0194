import type { McpClient } from '#contracts/rpc/call-messages';

/** How long an upstream's task is followed, from when its call was made or approved. */
export const TASK_LIMIT_SECONDS = 86_400;

/** What makes an asynchronous stored call an MCP task. */
export interface Task {
  /** The call is made as the client and the endpoint that it came by, so that it finds the same upstream session. */
  client: McpClient;
  serverLabel?: string;
  /** Once this is set the call has been sent, and each further run only follows that task. */
  upstream?: UpstreamTask;
  isCancelled?: boolean;
  /** The client has answered the link to the call's approval. */
  isLinkShown?: boolean;
}

export interface UpstreamTask {
  id: string;
  isModern: boolean;
}

/** In place of a reply: the upstream's task goes on, and another run is to follow it. */
export interface Unfinished {
  upstreamTask: UpstreamTask;
  /** For when no run will, so that it does not go on unseen. */
  cancel(): void;
}
