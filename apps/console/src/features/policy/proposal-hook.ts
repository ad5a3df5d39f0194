import { useSessionStorage } from '@mantine/hooks';
import type { Effect, NewRule } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useSession } from '../session/session-context.js';

export interface Proposal {
  addRules: NewRule[];
  removeRules: string[];
  defaultEffect?: Effect;
}

export const NO_PROPOSAL: Proposal = { addRules: [], removeRules: [], defaultEffect: undefined };

export function isEmpty({ addRules, removeRules, defaultEffect }: Proposal): boolean {
  return addRules.length + removeRules.length === 0 && !defaultEffect;
}

/** The browser's tab keeps the proposal, so that a look at another page or a reload does not lose it. */
export function useProposal(): [Proposal, (change: Partial<Proposal>) => void] {
  const [kept, keep] = useSessionStorage<Proposal>({
    key: `toolgate-proposal ${useWorkspace().id} ${useSession().email}`,
    defaultValue: NO_PROPOSAL,
    getInitialValueInEffect: false,
  });
  const { data: rules } = useAll('GET /rules', {});
  // A rule that has been removed meanwhile is left out already.
  const removeRules = kept.removeRules.filter((id) => rules?.some((rule) => rule.id === id) ?? true);
  const proposal = { ...kept, removeRules };
  return [proposal, (change) => keep({ ...proposal, ...change })];
}
