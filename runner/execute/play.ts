import { PlaybookError } from '../playbook/errors.ts';
import { keywordOf } from '../playbook/keywords.ts';
import type { Play } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import { Batch } from './batch.ts';
import type { Run } from './context.ts';
import { before, finished } from './cursor.ts';
import { renderBoolean, renderNumber, renderText } from './keywords.ts';
import { displayName } from './names.ts';
import { batchesOf, gatheringSteps, selectHosts } from './play-hosts.ts';
import { inParallel } from './pool.ts';
import { askVariables } from './prompts.ts';
import { Router } from './route.ts';
import { runTurns } from './turns.ts';

/** Runs a play batch by batch. `stop` means that no later play may run. */
export async function runPlay(play: Play, run: Run): Promise<'stop' | 'go on'> {
  run.options.overseer?.play?.(play);
  await askVariables(play, run);
  const templar = await run.staticTemplar(play, play.scope);
  const { patterns, hosts, ordered } = await selectHosts(play, templar, run);
  const name = (await displayName(play.source.get('name'), templar)) || patterns.join(',');
  if (hosts.length === 0) run.emit({ type: 'play', name, hosts });
  for (const members of await batchesOf(ordered, play, templar)) {
    run.emit({ type: 'play', name, hosts: members });
    const batch = new Batch(run, play, name, hosts, members);
    const lostBefore = run.lost.size;
    await runBatch(batch, templar);
    settleLosses(batch);
    if (batch.endsPlay) break;
    if (batch.struck !== 'too many failures' && run.lost.size - lostBefore < members.length) continue;
    if (batch.struck) run.emit({ type: 'aborted' });
    return 'stop';
  }
  return 'go on';
}

async function runBatch(batch: Batch, templar: Templar): Promise<void> {
  const { play, run, hosts } = batch;
  const { settings } = run;
  const maxFailPercentage = await renderNumber(keywordOf(play.source, 'max_fail_percentage'), templar);
  const forced = (await renderBoolean(keywordOf(play.source, 'force_handlers'), templar)) ?? settings.forceHandlers;
  const opening = [...(await gatheringSteps(play, templar, run)), ...play.validation];
  const start = before(await new Router(batch).play(opening, forced));
  for (const host of hosts)
    batch.of(host).cursor = run.lost.has(host) ? finished(run.lost.get(host) === 'failed') : start;
  batch.inLockStep = (await strategyOf(play, templar, run)) === 'linear';
  if (batch.inLockStep) await runTurns(hosts, batch, maxFailPercentage);
  else await inParallel(hosts, settings.forks, (host) => runTurns([host], batch));
}

/** Hands the batch's failures on to the run. Hosts that a fatal error struck count from the next batch on. */
function settleLosses(batch: Batch): void {
  const { run } = batch;
  const reachable = batch.reachable();
  for (const host of reachable) if (batch.isDoomed(host)) run.lost.set(host, 'failed');
  const lost = new Set(run.lost.values());
  if (batch.struck === 'too many failures') run.ending = 'failed';
  else run.ending = lost.has('unreachable') ? 'unreachable' : lost.has('failed') ? 'failed' : 'ok';
  for (const host of reachable) if (batch.failed.has(host)) run.lost.set(host, 'failed');
}

export async function strategyOf(play: Play, templar: Templar, { settings }: Run): Promise<string> {
  const keyword = keywordOf(play.source, 'strategy');
  const strategy = ((await renderText(keyword, templar)) ?? settings.strategy).replace(/^ansible\.builtin\./, '');
  if (['linear', 'free', 'host_pinned'].includes(strategy)) return strategy;
  throw new PlaybookError(
    `playshift has the strategies linear, free and host_pinned, not '${strategy}'`,
    keyword?.place,
  );
}
