import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { HostedReport, LogLine, RefusedHost, ServerRef } from '#contracts/hosted';
import { log } from '#infrastructure/log';
import { Settings } from '#infrastructure/settings';
import { HostedFolders } from '../storage/hosted-folders.js';
import { appendToJournal, readJournal } from './journal.js';
import { ProgramLog } from './program-log.js';

const GATHER_MS = 100;
const MAX_WAITING_LINES = 10_000;
const MAX_REFUSED_HOSTS = 100;
const REFUSALS_BYTES = 256 * 1024;

interface Unwritten {
  lines: LogLine[];
  refusals: Map<string, RefusedHost>;
}

/** What admins are told of a hosted server: its log, and the hosts that it was refused. */
@Injectable()
export class ReportService implements OnApplicationShutdown {
  /** By the server's folder. */
  private readonly unwritten = new Map<string, Unwritten>();
  private writing = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly settings: Settings,
    private readonly folders: HostedFolders,
  ) {}

  /** For one process: a server's, or its installer's. */
  async openLog(server: ServerRef, secrets: string[] = []): Promise<ProgramLog> {
    await this.folders.make(server);
    return new ProgramLog(secrets, this.settings.TOOLGATE_HOSTED_LOG_BYTES_PER_SECOND, (line) => {
      const { lines } = this.unwrittenOf(server);
      if (lines.length < MAX_WAITING_LINES) lines.push(line);
    });
  }

  /** The program chooses the host's name, so the caller masks it. */
  noteRefusedHost(server: ServerRef, host: string, reason: string): void {
    const { refusals } = this.unwrittenOf(server);
    const refusal = { host: host.slice(0, 300), reason, count: 1, lastRefusedAt: new Date().toISOString() };
    if (refusals.size < MAX_REFUSED_HOSTS || refusals.has(refusal.host)) addRefusal(refusals, refusal);
  }

  async report(server: ServerRef, maxLines: number): Promise<HostedReport> {
    await this.flush();
    const lines = await readJournal<LogLine>(this.folders.pathOf(server, 'log'));
    const refusals = new Map<string, RefusedHost>();
    for (const refusal of await readJournal<RefusedHost>(this.folders.pathOf(server, 'refused')))
      addRefusal(refusals, refusal);
    return {
      lines: lines.slice(Math.max(0, lines.length - maxLines)),
      refusedHosts: [...refusals.values()].reverse().slice(0, MAX_REFUSED_HOSTS),
    };
  }

  onApplicationShutdown(): Promise<void> {
    return this.flush();
  }

  private unwrittenOf(server: ServerRef): Unwritten {
    this.timer ??= setTimeout(() => void this.flush(), GATHER_MS);
    const folder = this.folders.pathOf(server);
    if (!this.unwritten.has(folder)) this.unwritten.set(folder, { lines: [], refusals: new Map() });
    return this.unwritten.get(folder)!;
  }

  private flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.writing = this.writing.then(async () => {
      const batches = [...this.unwritten];
      this.unwritten.clear();
      for (const [folder, batch] of batches)
        await this.write(folder, batch).catch((err: unknown) =>
          log.warn({ err }, "Could not write a server's log"),
        );
    }));
  }

  private async write(folder: string, { lines, refusals }: Unwritten): Promise<void> {
    if (lines.length > 0)
      await appendToJournal(`${folder}/log`, lines, this.settings.TOOLGATE_HOSTED_LOG_BYTES);
    if (refusals.size > 0) await appendToJournal(`${folder}/refused`, [...refusals.values()], REFUSALS_BYTES);
  }
}

/** Keeps the map in the order of the latest refusals. */
function addRefusal(refusals: Map<string, RefusedHost>, refusal: RefusedHost): void {
  const count = (refusals.get(refusal.host)?.count ?? 0) + refusal.count;
  refusals.delete(refusal.host);
  refusals.set(refusal.host, { ...refusal, count });
}
