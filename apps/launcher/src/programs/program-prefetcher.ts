import { reasonOf } from '#bootstrap/setup-error';
import { natsProgram, postgresProgram, vaultProgram } from './program-catalog.js';
import { describeProgram, locateProgram } from './program-locator.js';
import { provideBubblewrap, provideUv } from './sandbox-programs.js';

/** Downloads the programs that a new stack needs. Images are pulled when their containers start. */
export async function prefetchPrograms(onProgress: (line: string) => void): Promise<void> {
  await Promise.all(
    [postgresProgram(), natsProgram(), vaultProgram()].map(async (program) => {
      // Local programs even where tests prefer containers, because the launcher's tests run the real command.
      const located = await locateProgram(program, { preferContainers: false, onProgress });
      onProgress(`Found ${describeProgram(program, located)}`);
    }),
  );
  // Only the tests of hosted servers fail without these.
  await provideBubblewrap(undefined, { onProgress })
    .then(() => provideUv({ onProgress }))
    .catch((error: unknown) => onProgress(`Hosted servers cannot be tested: ${reasonOf(error)}.`));
}
