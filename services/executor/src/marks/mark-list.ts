import { ToolgateError } from '#contracts/errors';
import { BUILT_IN_LABELS } from '#contracts/marks';
import { joined } from '#policy/labels';
import type { KeptMark } from '../calls/marks.js';

/** Besides the first call with each label, which is never dropped. */
const LATEST_KEPT = 10;
const MAX_OWN_LABELS = 64;

/** The same list if it says all that the new mark does. Labels are never dropped, so a flood of calls washes none out. */
export function withMark(marks: KeptMark[], mark: KeptMark): KeptMark[] {
  const isSameTool = ({ connection, tool }: KeptMark): boolean =>
    connection === mark.connection && tool === mark.tool;
  if (!addsTo(marks.filter(isSameTool), mark)) return marks;
  const all = [...marks, mark];
  if (joined(all).all.filter((label) => !BUILT_IN_LABELS.includes(label)).length > MAX_OWN_LABELS) {
    const message = `This caller's marks have ${MAX_OWN_LABELS} labels, and a person must clear them first.`;
    throw new ToolgateError('conflict', message);
  }
  return all.filter((each, at) => at >= all.length - LATEST_KEPT || addsTo(all.slice(0, at), each));
}

function addsTo(marks: KeptMark[], mark: KeptMark): boolean {
  const [before, after] = [joined(marks), joined([...marks, mark])];
  return after.all.length > before.all.length || after.sure.length > before.sure.length;
}
