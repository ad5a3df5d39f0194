import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isPerPerson } from '#auth/auth-modes';
import type { HealthChanged } from '#contracts/call-health';
import { type ConnectionRef, SHARED } from '#contracts/catalogue';
import { accessVersion, type Connection } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { Bus } from '#infrastructure/nats/bus';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition } from '#infrastructure/timing';
import type { Call } from '../calls/call.js';
import { type Observation, type Standing, standingAfter } from './standing.js';
import { StandingRepository } from './standing.repository.js';
import type { Sign } from './symptoms.js';

/** The subject for a connection's OAuth client. The others are SHARED for its calls, and a member's id for their grant. */
export const CLIENT = 'client';

const STORE_MS = 250;
const SWEEP_MS = 600_000;
const MAX_UNSTORED = 8;

interface Unstored {
  connection: Connection;
  subject: string;
  observations: Observation[];
}

/**
 * Stores in the background how calls go. A replica reports that a connection works once, and again only after some
 * replica has seen it fail, so an ordinary call costs one look-up in memory.
 */
@Injectable()
export class HealthRecorder implements OnApplicationBootstrap, OnModuleDestroy {
  /** An edit of a connection makes a new object, for which nothing has been reported. */
  private readonly reportedWorking = new LRUCache<string, Connection>({ max: 50_000 });
  private readonly unstored = new Map<string, Unstored>();
  private repetitions: Repetition[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly state: StateFollower,
    private readonly standings: StandingRepository,
  ) {}

  onApplicationBootstrap(): void {
    this.bus.subscribe<{ key: string }>(subjects.callFailed, ({ key }) => this.reportedWorking.delete(key));
    this.bus.onReconnect(() => this.reportedWorking.clear());
    this.repetitions = [
      repeat('store the health of connections', STORE_MS, () => this.storeAll()),
      repeat('forget the health of removed connections', SWEEP_MS, () => {
        // Word of a failure is lost if its replica was cut off from NATS just then.
        this.reportedWorking.clear();
        return this.standings.forgetRemoved([SHARED, CLIENT]);
      }),
    ];
  }

  onModuleDestroy(): void {
    for (const repetition of this.repetitions) void repetition.stop();
  }

  noteCall({ connection, caller }: Pick<Call, 'connection' | 'caller'>, sign: Sign): void {
    if (!sign) return;
    const person = isPerPerson(connection) ? caller.memberId : undefined;
    const who = person ?? caller.id;
    if (sign === 'works') {
      this.noteWorking(connection, SHARED, who);
      if (person) this.noteWorking(connection, person, who);
    } else if (person && (sign.kind === 'refused' || sign.code === 'upstream_unauthorized')) {
      this.noteFailing(connection, person, { caller: who, symptom: sign });
    } else {
      const needsWitness = person !== undefined && sign.kind !== 'outage';
      this.noteFailing(connection, SHARED, { caller: who, symptom: sign, needsWitness });
    }
  }

  /** How the authorization server has answered the connection's own client. */
  noteClient(connection: Connection, refusal?: string): void {
    if (!refusal) return this.noteWorking(connection, CLIENT);
    const symptom = { kind: 'refused', code: 'upstream_unauthorized', message: refusal } as const;
    this.noteFailing(connection, CLIENT, { symptom });
  }

  /** What was seen of an earlier grant does not hold for a new one. This is stored by the time that it resolves. */
  async noteSignIn(connection: Connection, owner: string): Promise<void> {
    for (const subject of [owner, CLIENT])
      await this.store({ connection, subject, observations: [{ at: Date.now() }] });
  }

  /** For a refusal that no call has met. This is stored by the time that it resolves. */
  noteRefusal(connection: Connection, owner: string, message: string): Promise<void> {
    const symptom = { kind: 'refused', code: 'authorization_required', message, isCertain: true } as const;
    this.bus.publish(subjects.callFailed, { key: connection.id + owner });
    return this.store({ connection, subject: owner, observations: [{ at: Date.now(), symptom }] });
  }

  private noteWorking(connection: Connection, subject: string, caller?: string): void {
    const key = connection.id + subject;
    if (this.reportedWorking.get(key) === connection) return;
    this.reportedWorking.set(key, connection);
    this.unstored.set(key, { connection, subject, observations: [{ at: Date.now(), caller }] });
  }

  private noteFailing(connection: Connection, subject: string, seen: Omit<Observation, 'at'>): void {
    const key = connection.id + subject;
    this.reportedWorking.delete(key);
    this.bus.publish(subjects.callFailed, { key });
    const waiting = this.unstored.get(key);
    const earlier = waiting?.connection === connection ? waiting.observations.slice(0, MAX_UNSTORED - 1) : [];
    this.unstored.set(key, { connection, subject, observations: [...earlier, { ...seen, at: Date.now() }] });
  }

  private async storeAll(): Promise<void> {
    for (const key of [...this.unstored.keys()]) {
      const due = this.unstored.get(key)!;
      this.unstored.delete(key);
      await this.store(due).catch((error: unknown) => {
        if (!this.unstored.has(key)) this.unstored.set(key, due);
        throw error;
      });
    }
  }

  private async store({ connection, subject, observations }: Unstored): Promise<void> {
    const present = this.state.index.connections.get(connection.id);
    if (!present || accessVersion(present) !== accessVersion(connection)) return;
    const [before, after] = await this.standings.change(connection, subject, (standing) =>
      observations.reduce(standingAfter, standing),
    );
    if (summaryOf(before) === summaryOf(after)) return;
    const ref = { workspace: connection.workspace, connectionId: connection.id };
    const memberId = subject === SHARED || subject === CLIENT ? undefined : subject;
    this.bus.publish<HealthChanged>(subjects.healthChanged, { ...ref, memberId });
    // If discovery fails too, it keeps trying, and so notices a recovery although nobody calls.
    const hasTurned = !before.fault !== !after.fault && after.fault?.code !== 'authorization_required';
    if (hasTurned && subject === SHARED && connection.kind === 'server')
      this.bus.publish<ConnectionRef>(subjects.catalogueOutdated, ref);
  }
}

function summaryOf({ worked, fault }: Standing): string {
  return fault?.code ?? (worked ? 'works' : 'unknown');
}
