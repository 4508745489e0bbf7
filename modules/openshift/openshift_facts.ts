import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Arguments, spec } from '#generated/specs/openshift_facts.js';
import { gatherFacts } from '../builtin/facts/gather.ts';
import { setAttributes } from '../sdk/files/attributes.ts';
import { replaceFile } from '../sdk/files/replace.ts';
import { realPath, statusOf } from '../sdk/files/status.ts';
import { defineModule, type ModuleContext } from '../sdk/module.ts';
import { equals } from '../values/equality.ts';
import { dumpJson } from '../values/json-dump.ts';
import type { Dict } from '../values/value.ts';
import { currentConfig } from './facts/current-config.ts';
import { deriveFacts } from './facts/derive.ts';
import { factDiff } from './facts/diff.ts';
import { observeHost } from './facts/host.ts';
import { readFactFile, updateLocalFacts } from './facts/local.ts';
import { providerFacts } from './facts/providers.ts';

const SUBSETS = ['!min', 'platform', 'network', 'hardware', 'virtual'];

export default defineModule(spec, async (args, context) => {
  const systemFacts = args.system_facts ?? (await gatherFacts({ gather_subset: SUBSETS }, context));
  const host = observeHost(systemFacts, resolve(context.cwd, args.sysroot), context);
  const provider = args.provider === 'auto' ? await providerFacts(host, args.metadata_url, context) : undefined;

  // Nothing is awaited from here on, so no other task of this process comes between the read and the write.
  const path = realPath(resolve(context.cwd, args.fact_file));
  const stored = readFactFile(path);
  const local = updateLocalFacts(stored, args.role, args.local_facts ?? new Map(), args.additive_facts_to_overwrite);
  const openshift = deriveFacts(local, host, provider);
  openshift.set('current_config', currentConfig(openshift, host, context));

  const rewritten = !equals(stored, local);
  const diff = factDiff(stored, local);
  const adjusted = setAttributes(path, args, context, diff);
  if (rewritten && !context.checkMode) save(path, local, args, context);
  const changed = rewritten || adjusted;
  return { changed, ansible_facts: { openshift }, diff: changed && context.diffMode ? diff : undefined };
});

function save(path: string, facts: Dict, args: Arguments, context: ModuleContext): void {
  mkdirSync(dirname(path), { recursive: true });
  // Facts include session secrets and passwords.
  const mode = args.mode ?? (statusOf(path) ? undefined : '0600');
  replaceFile(path, `${dumpJson(facts, { indent: 2 })}\n`, { ...args, mode }, context);
}
