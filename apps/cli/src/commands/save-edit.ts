import type { EditPreview, SignIn } from '#admin/connection.schema';
import { requireConsent } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';

/** Says first whose sign-ins an edit of a server or an account ends. A person is asked, and a script goes on. */
export async function saveEdit(
  context: CommandContext,
  path: string,
  patch: { url?: string; auth?: object },
): Promise<unknown> {
  const { api, terminal } = context;
  if (patch.url || patch.auth) {
    const { endedSignIns } = await api.request<EditPreview>('POST', `${path}/preview`, patch);
    remarkEnded(context, endedSignIns);
    if (endedSignIns.length > 0 && terminal.stdin.isTTY) await requireConsent(terminal, 'Save it?');
  }
  return api.request('PATCH', path, patch);
}

export function remarkEnded({ output }: CommandContext, signIns: SignIn[]): void {
  const whose = signIns.map(({ person }) => person ?? 'the workspace').join(', ');
  if (whose) output.remark(`This ends the sign-in of ${whose}.`);
}
