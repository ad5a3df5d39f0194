import { Injectable } from '@nestjs/common';
import { StateFollower } from '#infrastructure/state/state-follower';
import { readsMarks } from '#policy/condition';

/** Whether a workspace's marks are read by a rule in force, only by rules that observe, or by none. */
type Reading = 'enforced' | 'observed' | null;

/** Knows where marks are wanted. A workspace's rules are looked at once after each change of the state. */
@Injectable()
export class MarkReaders {
  private readonly known = new Map<string, Reading>();

  constructor(private readonly state: StateFollower) {
    state.on('change', () => this.known.clear());
  }

  in(workspace: string): Reading {
    let reading = this.known.get(workspace);
    if (reading === undefined) {
      const mentioning = this.state.index
        .rulesOf(workspace)
        .filter(({ condition }) => condition?.includes('caller'));
      const readers = [...mentioning.filter(readsMarks)];
      reading = readers.some(({ mode }) => mode !== 'observe') ? 'enforced' : readers[0] ? 'observed' : null;
      this.known.set(workspace, reading);
    }
    return reading;
  }
}
