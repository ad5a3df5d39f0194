import type { Routing } from '#infrastructure/http/http-app';

export const MAX_TOOL_NAME = 512;

const TOOL_PATH = /^(\/api\/v1\/workspaces\/[^/?]+\/(?:servers|accounts)\/[^/?]+\/tools\/)([^?]*[^/?])/;

/** An operation's id can be long and have slashes, as in "repos/get". People leave those unescaped. */
export const toolRouting: Routing = {
  rewriteUrl: (url) =>
    url.replace(TOOL_PATH, (_all, start: string, name: string) => start + name.replaceAll('/', '%2F')),
  maxParamLength: MAX_TOOL_NAME,
};
