import type { CallRequest, IncomingCall } from '../calls/call.js';
import { AdmitStage } from './admit.stage.js';
import { ApproveStage } from './approve.stage.js';
import { AuthenticateStage } from './authenticate.stage.js';
import { ChargeStage } from './charge.stage.js';
import { ConsultStage } from './consult.stage.js';
import { DecideStage } from './decide.stage.js';
import { DeferStage } from './defer.stage.js';
import { ExecuteStage } from './execute.stage.js';
import { HandOverStage } from './hand-over.stage.js';
import { KeepResultStage } from './keep-result.stage.js';
import { InspectResultsStage } from './inspect-results.stage.js';
import { InspectStage } from './inspect.stage.js';
import { KeepMarksStage } from './keep-marks.stage.js';
import { MarkStage } from './mark.stage.js';
import { MeasureStage } from './measure.stage.js';
import { ObserveStage } from './observe.stage.js';
import { InterruptStage } from './interrupt.stage.js';
import { PauseStage } from './pause.stage.js';
import { PresentStage } from './present.stage.js';
import { RecallStage } from './recall.stage.js';
import { RecordStage } from './record.stage.js';
import { ReserveStage } from './reserve.stage.js';
import { ResolveStage } from './resolve.stage.js';
import { RouteStage } from './route.stage.js';
import { ScreenStage } from './screen.stage.js';
import { DecidingStageList, StageList } from './stage.js';
import { UnwrapStage } from './unwrap.stage.js';

/** From a request to its decision. These also run, by themselves, when a platform's call is stored for later. */
export const decidingStages = new DecidingStageList<CallRequest>()
  .add(ResolveStage) // Finds the connection, and what policy is to judge.
  .add(InspectStage) // Looks into the arguments, and redacts them.
  .add(PauseStage) // Refuses a paused caller.
  .add(RecallStage) // Reads the caller's marks, if a rule asks for them.
  .add(ConsultStage) // Shows them to an inspection's outside service.
  .add(DecideStage) // Refuses what policy blocks.
  .add(MeasureStage); // Refuses an amount that a quota could never take.

/** The way of every call. */
export const stages = new StageList<IncomingCall>()
  .add(AuthenticateStage) // Finds the caller, and applies the key's rate limit.
  .add(KeepMarksStage) // Keeps the caller's marks from lapsing.
  .add(UnwrapStage) // Replaces a built-in tool that stands for another call by that call.
  .addAll(decidingStages)
  .add(DeferStage) // Stores a call that is to be a task.
  .add(RouteStage) // Sends the call to the replica that holds its session.
  .add(InterruptStage) // From here on, a pause stops the call.
  .add(AdmitStage) // Applies the connection's rate limit.
  .add(ApproveStage) // Waits for a person, and claims a stored call.
  .add(InspectResultsStage) // Sets up the screens of the inspections.
  .add(ChargeStage) // Charges its quotas, and gives that back if the call is not sent.
  .add(ReserveStage) // Takes one of the connection's running calls, and starts the clock.
  .add(KeepResultStage) // Has the result copied for the audit log, if that is wanted.
  .add(MarkStage) // Sets up the screen that marks the caller with the result's labels.
  .add(ObserveStage) // Notes a failure in the connection's health.
  .add(RecordStage) // Writes the start record, and reads the credential meanwhile.
  .add(ExecuteStage) // Has the connection's backend send it.
  .add(HandOverStage) // Stores a call that its upstream has made a task.
  .add(ScreenStage) // Passes the reply through the screens.
  .add(PresentStage); // Puts the reply into the client's revision.
