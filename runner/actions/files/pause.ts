import { setTimeout as sleep } from 'node:timers/promises';
import { spec } from '#generated/specs/pause.js';
import { localTimestamp, preciseNow } from '../../../modules/builtin/clock.ts';
import { defineModule } from '../../../modules/sdk/module.ts';
import { runModule } from '../../../modules/sdk/run.ts';
import { floatText } from '../../../modules/values/text.ts';
import type { Dict } from '../../../modules/values/value.ts';
import type { ActionContext } from '../action.ts';

export function pause(raw: Dict, context: ActionContext): Promise<Dict> {
  const wait = defineModule(spec, async ({ seconds, minutes, prompt, echo }, { warn }) => {
    const start = preciseNow();
    let answer: string | undefined;
    if (seconds === undefined && minutes === undefined) {
      const question = prompt ?? 'Press enter to continue, or Ctrl-C to interrupt';
      const text = `${question}${echo ? '' : ' (output is hidden)'}:`;
      answer = await (context.hold ? context.hold(text, echo, context.signal) : context.prompt(text, { echo }));
      if (answer === undefined) warn('Not waiting for an answer, since there is no terminal');
    } else {
      const length = Math.max(Math.trunc(seconds ?? 0) + Math.trunc(minutes ?? 0) * 60, 1);
      context.say?.(`Pausing for ${length} seconds`);
      if (prompt) context.say?.(prompt);
      await waitOut(length, context);
    }
    const stop = preciseNow();
    const elapsed = (stop - start) / 1e6;
    const [amount, unit] = seconds === undefined ? [elapsed / 60, 'minutes'] : [elapsed, 'seconds'];
    return {
      rc: 0,
      stdout: `Paused for ${floatText(Number(amount.toFixed(2)))} ${unit}`,
      stderr: '',
      start: localTimestamp(start),
      stop: localTimestamp(stop),
      delta: Math.floor(elapsed),
      echo,
      user_input: answer ?? '',
    };
  });
  return runModule(wait, raw, context);
}

/** Ends early if the user says so. */
async function waitOut(seconds: number, { hold, signal: outer }: ActionContext): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([outer, over.signal]);
  // A timer can fire up to a millisecond early.
  const timer = sleep(seconds * 1000 + 1, undefined, { signal });
  const user = hold?.(undefined, false, signal).then((choice) => (choice === undefined ? timer : undefined));
  await Promise.race([timer, user ?? timer]).finally(() => over.abort());
}
