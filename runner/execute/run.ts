import { Session } from '../../modules/sdk/session.ts';
import { InputError, messageOf } from '../../modules/values/errors.ts';
import { PlaybookError } from '../playbook/errors.ts';
import type { Play } from '../playbook/model.ts';
import { findPlaybook, loadPlaybook } from '../playbook/playbook.ts';
import { prepareRun, type Run } from './context.ts';
import type { RunOptions, RunOutcome } from './options.ts';
import { runPlay } from './play.ts';
import { hostsInLimit } from './play-hosts.ts';
import { preflight } from './preflight.ts';

const EXIT = { ok: 0, error: 1, failed: 2, unreachable: 4, badPlaybook: 4, interrupted: 99 } as const;

/** Runs playbooks as `ansible-playbook` does. It reports through `onEvent`, and neither prints nor throws. */
export async function runPlaybook(options: RunOptions): Promise<RunOutcome> {
  const { session = new Session() } = options;
  let run: Run | undefined;
  let exitCode: number;
  try {
    run = await prepareRun(options, session);
    exitCode = await loadAndRun(run);
  } catch (error) {
    const interrupted = options.signal?.aborted === true;
    const place = error instanceof InputError && !interrupted ? error.place : undefined;
    options.onEvent?.({ type: 'error', message: messageOf(interrupted ? options.signal?.reason : error), place });
    exitCode = interrupted ? EXIT.interrupted : error instanceof PlaybookError ? EXIT.badPlaybook : EXIT.error;
    if (run && interrupted) recap(run);
  } finally {
    await session.close();
  }
  return { exitCode, stats: run?.stats.hosts ?? new Map() };
}

async function loadAndRun(run: Run): Promise<number> {
  const playbooks: [name: string, plays: Play[]][] = [];
  const plays: Play[] = [];
  for (const name of run.options.playbooks) {
    const loaded = await loadPlaybook(findPlaybook(name, run.cwd, run), run);
    playbooks.push([name, loaded]);
    plays.push(...loaded);
  }
  const hosts = await hostsInLimit(run);
  if (run.options.flushCache) for (const host of ['localhost', ...hosts]) run.states.clearFacts(host);
  if (run.options.list) {
    const { listPlaybook } = await import('./listing.ts');
    for (const [name, loaded] of playbooks) run.emit({ type: 'listing', text: await listPlaybook(name, loaded, run) });
    return EXIT.ok;
  }
  await preflight(plays, run);
  for (const [, loaded] of playbooks) {
    for (const play of loaded) if ((await runPlay(play, run)) === 'stop') break;
    recap(run);
    if (run.ending !== 'ok') break;
  }
  if (run.startAt !== undefined) {
    const message = `No matching task "${run.startAt}" found. Tasks that an include brings in cannot be started at.`;
    run.emit({ type: 'error', message, place: undefined });
  }
  return EXIT[run.ending];
}

function recap({ stats, emit }: Run): void {
  emit({ type: 'recap', stats: stats.hosts, custom: stats.custom });
}
