import type { Overseer } from '../execute/overseer.ts';
import type { Task } from '../playbook/model.ts';

const CLUSTER_FAMILIES = ['custom', 'kubernetes', 'openshift', 'helm'];
const COMMANDS = ['command', 'shell', 'script', 'raw', 'k8s_exec'];

/** Both as one, the first outermost. */
export function together(outer: Overseer, inner: Overseer): Overseer {
  return {
    play(play): void {
      for (const one of [outer, inner]) one.play?.(play);
    },
    included(...include): void {
      for (const one of [outer, inner]) one.included?.(...include);
    },
    ended(meta): void {
      for (const one of [outer, inner]) one.ended?.(meta);
    },
    task(assignment, run) {
      const next: typeof run = () => inner.task?.(assignment, run) ?? run();
      return outer.task?.(assignment, next) ?? next();
    },
    condition(assignment, decide) {
      const next: typeof decide = () => inner.condition?.(assignment, decide) ?? decide();
      return outer.condition?.(assignment, next) ?? next();
    },
    call(call, run) {
      const next: typeof run = (args, mode) => inner.call?.({ ...call, args, mode }, run) ?? run(args, mode);
      return outer.call?.(call, next) ?? next(call.args, call.mode);
    },
  };
}

/** Whether a module's writes pass the change set. */
export function actsOnClusters({ family, name }: { family: string; name: string }): boolean {
  return CLUSTER_FAMILIES.includes(family) && !['openshift_facts', 'k8s_cp', 'k8s_exec'].includes(name);
}

/** Whether a module runs a program, which may do anything. */
export function isCommand({ name }: { name: string }): boolean {
  return COMMANDS.includes(name);
}

/** Whether its author has written `changed_when: false`. */
export function claimsNoChange({ source }: Task): boolean {
  return [source.get('changed_when')].flat().some((value) => value === false || /^false$/i.test(String(value)));
}
