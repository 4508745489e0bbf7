import { PlaybookError } from '../playbook/errors.ts';
import { keywordOf } from '../playbook/keywords.ts';
import type { Play } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import { Batch } from './batch.ts';
import type { Run } from './context.ts';
import { renderBoolean, renderNumber, renderText } from './keywords.ts';
import { displayName } from './names.ts';
import { batchesOf, gatheringSteps, selectHosts } from './play-hosts.ts';
import { inParallel } from './pool.ts';
import { askVariables } from './prompts.ts';
import { flushHandlers, runSteps, topFrame } from './steps.ts';

/** Runs a play batch by batch. `stop` means that no later play may run. */
export async function runPlay(play: Play, run: Run): Promise<'stop' | 'go on'> {
  await askVariables(play, run);
  const templar = await run.staticTemplar(play, play.scope);
  const { patterns, hosts, ordered } = await selectHosts(play, templar, run);
  const name = (await displayName(play.source.get('name'), templar)) || patterns.join(',');
  if (hosts.length === 0) run.emit({ type: 'play', name, hosts });
  for (const members of await batchesOf(ordered, play, templar)) {
    const live = members.filter((host) => !run.lost.has(host));
    run.emit({ type: 'play', name, hosts: members });
    const batch = new Batch(run, play, name, hosts, live);
    await runBatch(batch, templar);
    if (batch.aborted) run.emit({ type: 'aborted' });
    if (batch.aborted || (live.length === members.length && live.every((host) => run.lost.has(host)))) return 'stop';
    if (batch.endsPlay) break;
  }
  return 'go on';
}

async function runBatch(batch: Batch, templar: Templar): Promise<void> {
  const { play, run } = batch;
  const { settings } = run;
  batch.maxFailPercentage = await renderNumber(keywordOf(play.source, 'max_fail_percentage'), templar);
  const forced = (await renderBoolean(keywordOf(play.source, 'force_handlers'), templar)) ?? settings.forceHandlers;
  const gathering = await gatheringSteps(play, templar, run);
  const frame = topFrame(batch);

  const runSections = async (hosts: readonly string[]): Promise<void> => {
    const live = (): string[] => hosts.filter((host) => !run.lost.has(host));
    const lacksFacts = (host: string): boolean => settings.gathering !== 'smart' || !run.variables.state(host).gathered;
    await runSteps(gathering, hosts.filter(lacksFacts), frame);
    await runSteps(play.validation, live(), frame);
    for (const steps of play.sections) {
      await runSteps(steps, live(), frame);
      await flushHandlers(forced ? hosts : live(), { ...frame, finishing: forced });
    }
  };
  if ((await strategyOf(play, templar, run)) === 'linear') await runSections(batch.hosts);
  else await inParallel(batch.hosts, settings.forks, (host) => runSections([host]));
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
