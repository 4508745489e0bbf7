import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Arguments, spec } from '#generated/specs/wait_for.js';
import { describePath } from '../sdk/files/describe.ts';
import { canAccess, statusOf, under } from '../sdk/files/status.ts';
import { defineModule, type ModuleContext, ModuleFailure } from '../sdk/module.ts';
import { secondsSince } from '../values/clock.ts';
import { messageOf } from '../values/errors.ts';
import { compileRegex, Match, type Pattern } from '../values/regex/index.ts';
import { patiently } from '../values/regex/patience.ts';
import { probePort } from './waiting/port.ts';

interface Condition {
  /** What is waited for, as the message of a timeout ends. */
  readonly subject: string;
  holds(remainingMs: number): boolean | Match | Promise<boolean | Match>;
}

export default defineModule(spec, async (args, context) => {
  if (context.checkMode) return { skipped: true, msg: 'remote module (wait_for) does not support check mode' };
  const { port = null, path = null, search_regex = null, state } = args;
  const { signal } = context;
  const condition = await conditionOf(args, context);
  const start = Date.now();
  context.progress?.(`waiting for ${condition?.subject ?? `${args.delay + args.timeout} seconds`}`);
  await sleep(Math.max(args.delay + (condition ? 0 : args.timeout), 0) * 1000, undefined, { signal });
  const remainingMs = (): number => start + args.timeout * 1000 - Date.now();
  let outcome: boolean | Match = !condition;
  while (condition && !outcome) {
    outcome = await condition.holds(Math.max(remainingMs(), 1000));
    if (outcome) break;
    await sleep(Math.max(Math.min(args.sleep * 1000, remainingMs() + 1), 10), undefined, { signal });
    if (remainingMs() <= 0)
      throw new ModuleFailure(args.msg || `Timeout when waiting for ${condition.subject}`, {
        elapsed: secondsSince(start),
      });
  }
  const match = outcome instanceof Match ? outcome : undefined;
  return {
    state,
    port,
    path,
    search_regex,
    match_groups: match?.groups() ?? [],
    match_groupdict: match?.groupdict() ?? {},
    elapsed: secondsSince(start),
    ...(path && describePath(under(context.cwd, path), context.env)),
  };
});

async function conditionOf(args: Arguments, context: ModuleContext): Promise<Condition | undefined> {
  const { host, port, path, state } = args;
  const pattern = patternOf(args);
  const problem =
    (port && path && 'wait_for takes port or path, not both') ||
    (((path && state === 'stopped') || (!port && state === 'drained')) && `state=${state} is only for a port`) ||
    (args.exclude_hosts && state !== 'drained' && 'exclude_hosts should only be with state=drained');
  if (problem) throw new ModuleFailure(problem, { elapsed: 0 });
  if (path) return fileCondition(under(context.cwd, path), pattern, args, context);
  if (!port) return undefined;
  const address = `${host}:${port}`;
  if (state === 'drained') {
    const { watchConnections } = await import('./waiting/connections.ts');
    const isBusy = await watchConnections(host, port, args.active_connection_states, args.exclude_hosts ?? []);
    return { subject: `${address} to drain`, holds: () => !isBusy() };
  }
  const probe = (listenMs: number, expects?: Pattern): Promise<boolean | Match> =>
    probePort(
      {
        host,
        port,
        connectMs: Math.min(args.connect_timeout * 1000, listenMs),
        expected: expects && { pattern: expects, listenMs },
      },
      context.signal,
    );
  if (state === 'stopped' || state === 'absent')
    return { subject: `${address} to stop.`, holds: async (ms) => !(await probe(ms)) };
  return {
    subject: pattern ? `search string ${args.search_regex} in ${address}` : address,
    holds: (ms) => probe(ms, pattern),
  };
}

function fileCondition(
  file: string,
  pattern: Pattern | undefined,
  { path, state, search_regex }: Arguments,
  context: ModuleContext,
): Condition {
  if (state === 'absent') return { subject: `${path} to be absent.`, holds: () => !canAccess(file) };
  if (!pattern) return { subject: `file ${path}`, holds: () => statusOf(file, true) !== undefined };
  return {
    subject: `search string ${search_regex} in ${path}`,
    holds: () => {
      const text = statusOf(file, true)?.isFile() ? readFileSync(file, 'utf8') : undefined;
      return text !== undefined && patiently(context, () => pattern.search(text) ?? false);
    },
  };
}

function patternOf({ search_regex }: Arguments): Pattern | undefined {
  try {
    return search_regex ? compileRegex(search_regex, { multiline: true }) : undefined;
  } catch (error) {
    throw new ModuleFailure(`Invalid regular expression: ${messageOf(error)}`);
  }
}
