import { reportFailure } from '#bootstrap/setup-error';
import { watchForInterruption } from '#launcher/system/interruption';
import { runProgram } from './program.js';
import { rootCommand } from './root-command.js';

const { env, stdin, stdout, stderr } = process;
const terminal = { env, stdin, stdout, stderr, watchForInterruption };
// A reader that has seen enough, such as `head`, is no failure.
stdout.on('error', (error: NodeJS.ErrnoException) =>
  error.code === 'EPIPE' ? undefined : reportFailure(error),
);
await runProgram(rootCommand(), process.argv.slice(2), terminal).then(
  (code) => (process.exitCode ||= code),
  reportFailure,
);
