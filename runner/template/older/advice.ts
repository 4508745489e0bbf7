import { InputError } from '../../../modules/values/errors.ts';
import type { ForeignPlugins, Lookup } from '../plugins.ts';
import type { Templar } from '../templar.ts';

export const OLDER_ADVICE =
  'For roles written for 2.18 or before, use --ansible-version 2.18 or PLAYSHIFT_ANSIBLE_VERSION=2.18.';

const ACTING_LOOKUP = /(?:^|\.)(?:pipe|lines|url|password)$/;
const refuse: Lookup = () => {
  throw new InputError('a trial runs no such lookup');
};

/** In place of the plugins that a trial must not run again. */
const INERT_PLUGINS: ForeignPlugins = {
  mayReplace: (kind, name) => kind === 'lookup' && ACTING_LOOKUP.test(name),
  adviceFor: () => undefined,
  filter: async () => undefined,
  test: async () => undefined,
  lookup: async () => refuse,
};

/** What `work` gives with 2.18's typing, or nothing if it fails there or the run has that typing already. */
export async function tryOlder<Result>(
  templar: Templar,
  work: (older: Templar) => Promise<Result>,
): Promise<{ result: Result } | undefined> {
  const { settings, signal } = templar.surroundings;
  if (settings.ansibleVersion !== '2.20' || signal.aborted) return undefined;
  const older = templar.amid({
    settings: { ...settings, ansibleVersion: '2.18' },
    foreignPlugins: INERT_PLUGINS,
    warn: () => {},
  });
  return work(older).then(
    (result) => ({ result }),
    () => undefined,
  );
}

/** Throws the error of `work`, which now says so if 2.18's typing would have avoided it. */
export async function withAdvice(
  error: unknown,
  templar: Templar,
  work: (older: Templar) => Promise<unknown>,
): Promise<never> {
  const isWorthTrying = error instanceof InputError && !/ limit of |^Timed out|--ansible-version/.test(error.message);
  if (isWorthTrying && (await tryOlder(templar, work)))
    error.message = `${error.message.replace(/\.?$/, '.')} Ansible 2.18 accepts this. ${OLDER_ADVICE}`;
  throw error;
}
