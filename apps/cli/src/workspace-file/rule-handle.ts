import type { NewRule, RuleView } from '#admin/rule.schema';
import { route } from '../api/admin-api.js';
import type { Step } from './step.js';
import { describeRule, differences, type Rule, settingsOfRule } from './workspace-model.js';

/** Takes one rule from state to state, and follows its id: a new rule has none yet, and undoing a removal gives another. */
export class RuleHandle {
  private id?: string;
  private readonly isOld: boolean;

  /** `subject` is the rule by which the steps are told. */
  constructor(
    private state: Rule | undefined,
    private readonly subject: Rule,
  ) {
    this.id = state?.id;
    this.isOld = state !== undefined;
  }

  /** The step to the next state. Without one, the rule is deleted. */
  become(next: Rule | undefined): Step {
    const [before, { index }] = [this.state, this.subject];
    this.state = next;
    const verb = !before ? 'create' : next ? 'set' : 'delete';
    return {
      text: `${verb} rule ${describeRule(this.subject)}: ${(next ?? before)!.effect}`,
      origin: index === undefined ? ['rules'] : ['rules', index],
      run: this.request(before, next),
      undo: this.request(next, before),
    };
  }

  private request(from?: Rule, to?: Rule): Step['run'] {
    if (!to) return (api) => api.request('DELETE', route('rules', this.id!));
    if (from)
      return (api) =>
        api.request('PATCH', route('rules', this.id!), differences(settingsOfRule(from), settingsOfRule(to)));
    const { id, index, ...rule } = to;
    // A rule that is put back must be accepted even if its tool has gone.
    const body: NewRule = { ...rule, force: rule.force || this.isOld };
    return async (api) => (this.id = (await api.request<RuleView>('POST', '/rules', body)).id);
  }
}
