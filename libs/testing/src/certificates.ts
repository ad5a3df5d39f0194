import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export interface Pair {
  certificate: string;
  privateKey: string;
}

/** A private CA in a temporary folder, made with openssl. */
export class TestAuthority {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'toolgate-ca-'));
  readonly file = path.join(this.folder, 'ca.crt');
  readonly certificate = this.make('ca', []).certificate;

  /** Also leaves NAME.crt and NAME.key in the folder. It is good for a client, and for a server on loopback. */
  issue(name: string): Pair {
    const extensions = ['subjectAltName=IP:127.0.0.1,DNS:localhost', 'basicConstraints=CA:FALSE'].flatMap(
      (each) => ['-addext', each],
    );
    return this.make(name, ['-CA', 'ca.crt', '-CAkey', 'ca.key', ...extensions]);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private make(name: string, more: string[]): Pair {
    const key = [
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:prime256v1',
      '-nodes',
      '-keyout',
      `${name}.key`,
    ];
    const request = ['req', '-x509', ...key, '-subj', `/CN=${name}`, '-out', `${name}.crt`, ...more];
    execFileSync('openssl', request, { cwd: this.folder, stdio: 'pipe' });
    const read = (ending: string): string => readFileSync(path.join(this.folder, name + ending), 'utf8');
    return { certificate: read('.crt'), privateKey: read('.key') };
  }
}
