import { onTestFinished } from 'vitest';
import { catalog } from '#generated/catalog.js';
import { answerRequest } from '../../modules/sdk/protocol.ts';
import { Session } from '../../modules/sdk/session.ts';
import { toDict, toJsonObject } from '../../modules/values/json.ts';

export const CHECK = { _ansible_check_mode: true };

/** A way to call modules in this process, over one connection for the test. `defaults` go into every call. */
export function caller(defaults = {}, { env = process.env, cwd = process.cwd() } = {}) {
  const session = new Session();
  onTestFinished(() => session.close());
  return async (name, args) => {
    const module = await catalog.find((entry) => entry.name === name.split('.').at(-1)).load();
    const { signal } = new AbortController();
    const request = toDict({ ...defaults, ...args, _ansible_module_name: name });
    return toJsonObject(await answerRequest(module, request, { env, cwd, signal, session }));
  };
}
