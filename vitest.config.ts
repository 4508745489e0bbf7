import { availableParallelism } from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';

// Tests reach only loopback. This holds for the shared sandbox, the workers and their children.
process.env.PLAYSHIFT_DOWNLOAD_MIRROR = 'none';
// Each Node process would read these authorities as it starts, which can triple the time that takes.
delete process.env.NODE_EXTRA_CA_CERTS;

const CLUSTER_TESTS = 'test/**/*.cluster.test.ts';

const EVERY_PROJECT = {
  setupFiles: ['test/support/setup/isolate.ts'],
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    globalSetup: ['test/support/setup/home.ts'],
    // Much of the time goes in waiting for the cluster and for child processes.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...EVERY_PROJECT,
          name: 'local',
          include: ['test/**/*.test.ts'],
          exclude: [...configDefaults.exclude, CLUSTER_TESTS],
        },
      },
      // One sandbox serves all of these, and starts only if one of them is run.
      {
        test: {
          ...EVERY_PROJECT,
          name: 'cluster',
          include: [CLUSTER_TESTS],
          globalSetup: ['test/support/setup/sandbox.ts'],
        },
      },
    ],
  },
});
