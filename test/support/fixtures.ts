import { join, relative } from 'node:path';
import { afterAll, describe, inject, test } from 'vitest';
import { Session } from '../../modules/sdk/session.ts';
import { loadFixtures } from '../../runner/fixture/load.ts';
import { runFixture } from '../../runner/fixture/run.ts';
import { ROOT } from './playshift.ts';

const FOLDER = join(ROOT, 'test/fixtures');

/** Makes a test of each of the project's fixtures that `wanted` accepts. Modules run as their built files. */
export function testFixtures(wanted) {
  const fixtures = loadFixtures([FOLDER]).filter(wanted);
  const connections = new Session();
  afterAll(() => connections.close());
  for (const file of new Set(fixtures.map((fixture) => fixture.file))) {
    describe(relative(FOLDER, file), () => {
      for (const fixture of fixtures.filter((candidate) => candidate.file === file)) {
        test(fixture.name, async () => {
          const options = {
            sandbox: inject('sandbox'),
            shared: true,
            connections,
            standalone: join(ROOT, 'dist/modules'),
          };
          const { misses } = await runFixture(fixture, options);
          if (misses.length > 0) throw new Error(misses.join('\n'));
        });
      }
    });
  }
}
