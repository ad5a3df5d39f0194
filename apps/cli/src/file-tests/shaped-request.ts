import type { ProviderDefinition } from '#contracts/provider';
import { FixedArguments } from '#contracts/shapes/fixed-arguments';
import { type Shaped, toolShapeOf } from '#contracts/tool-shape';
import { withFixedFacts } from '#openapi/shapes/fixed-facts';
import type { Question } from '#policy/shaped-question';
import { operationIdsOf } from '#policy/target';

/** A test's request with the fixed arguments of its operations, as their tools would bring it. */
export function shapedRequest(
  account: Shaped,
  { endpoints }: ProviderDefinition,
  { target, args }: Question,
): Question {
  for (const id of target.kind === 'request' ? operationIdsOf(target) : []) {
    const fixed = FixedArguments.ofShape(toolShapeOf(account, id), 'account');
    const endpoint = Object.keys(endpoints).find((key) => endpoints[key]!.name === id)!;
    if (fixed) args = withFixedFacts(args ?? {}, fixed, endpoint, endpoints[endpoint]!.operation);
  }
  return { target, args };
}
