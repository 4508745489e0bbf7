import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, inject } from 'vitest';
import { cacheFolder } from '../../../runner/sandbox/binaries.ts';
import { sandboxEnvironment, withoutClusters } from '../../../runner/sandbox/environment.ts';

// Runs before each test file: the only cluster that a test or its child processes can find is the sandbox.
const sandbox = inject('sandbox');
const base = {
  // Downloads and tools that live in the real home folder stay within reach.
  XDG_CACHE_HOME: cacheFolder(process.env),
  PYTHONUSERBASE: join(homedir(), '.local'),
  npm_config_userconfig: join(homedir(), '.npmrc'),
  npm_config_cache: join(homedir(), '.npm'),
  ...process.env,
  HOME: inject('home'),
};
const env = sandbox ? sandboxEnvironment(sandbox, base, { allowLoopback: true }) : withoutClusters(base);
for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
Object.assign(process.env, env);

if (inject('noSandbox')) beforeEach(({ skip }) => skip('the sandbox binaries are missing'));
