import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { Inspection } from '#contracts/state';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { CallContext } from '../calls/call-context.js';
import { type ApprovedCall, followedTask } from '../calls/call.js';
import { inspectionsOf, versionOf } from '../inspection/covering.js';
import { TrafficInspector } from '../inspection/traffic-inspector.js';
import type { Stage } from './stage.js';

/** Sets up the screens of the inspections that cover the call now, however long it has waited for a person. */
@Injectable()
export class InspectResultsStage implements Stage<ApprovedCall, ApprovedCall> {
  constructor(
    private readonly state: StateFollower,
    private readonly inspector: TrafficInspector,
  ) {}

  run(call: ApprovedCall, context: CallContext): ApprovedCall {
    const { index } = this.state;
    const ofArguments = inspectionsOf(index, call, 'arguments');
    if (ofArguments.length > 0) {
      if (!followedTask(call) && !ofArguments.every((inspection) => hasPassed(call, inspection)))
        throw new ToolgateError(
          'unavailable',
          'An inspection was set up before the call had started. Repeat it.',
        );
      context.screens.add(this.inspector.inputs(call, context, ofArguments));
    }
    const ofResults = inspectionsOf(index, call, 'results');
    if (ofResults.length === 0) return call;
    context.screens.add(this.inspector.results(call, context, ofResults));
    if (call.claim) context.inspectedBy = ofResults.map(versionOf);
    return call;
  }
}

function hasPassed({ inspections = [], isConsulted = false }: ApprovedCall, inspection: Inspection): boolean {
  const isSame = (seen: Inspection): boolean => versionOf(seen) === versionOf(inspection);
  return isConsulted && (inspections.includes(inspection) || inspections.some(isSame));
}
