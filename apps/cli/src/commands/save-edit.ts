import type { EditPreview, SignIn } from '#admin/connection.schema';
import { askIfAttended } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';

/** Says first what an edit of a server or an account ends. A person is asked, and a script goes on. */
export async function saveEdit(
  context: CommandContext,
  path: string,
  patch: { url?: string; auth?: object; clientCertificate?: object | null; command?: string },
  yes?: boolean,
): Promise<unknown> {
  const { api, output, terminal } = context;
  if (patch.url || patch.auth || patch.clientCertificate === null || patch.command) {
    const { endedSignIns, dropsCredential, lapsedRisks, leavesHomes } = await api.request<EditPreview>(
      'POST',
      `${path}/preview`,
      patch,
    );
    remarkEnded(context, endedSignIns);
    if (dropsCredential) output.remark(`This deletes ${patch.command ? 'a' : 'its'} stored secret.`);
    if (lapsedRisks > 0)
      output.remark(
        `${patch.command ? 'As another program' : 'At the new address'}, the risk classes of its tools no longer permit anything.`,
      );
    if (leavesHomes)
      output.remark(
        'As another program it gets other homes. The present ones are deleted after some days, unless you change it back.',
      );
    await askIfAttended(
      terminal,
      yes,
      () => (endedSignIns.length > 0 || dropsCredential || lapsedRisks > 0 || leavesHomes) && 'Save it?',
    );
  }
  return api.request('PATCH', path, patch);
}

export function remarkEnded({ output }: CommandContext, signIns: SignIn[]): void {
  const whose = signIns.map(({ person }) => person ?? 'the workspace').join(', ');
  if (whose) output.remark(`This ends the sign-in of ${whose}.`);
}
