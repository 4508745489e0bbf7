import { numericValue } from '../../modules/values/equality.ts';
import { type Dict, Float, isDict, type Value } from '../../modules/values/value.ts';
import { mergeDicts } from '../inventory/merge.ts';

export const COUNTS = ['ok', 'changed', 'unreachable', 'failed', 'skipped', 'rescued', 'ignored'] as const;

export type HostStats = Record<(typeof COUNTS)[number], number>;

/** The counts of the recap, and what `set_stats` stored. */
export class Stats {
  readonly hosts = new Map<string, HostStats>();
  /** By host, or under `_run`. */
  readonly custom = new Map<Value, Dict>();

  count(host: string, what: keyof HostStats): void {
    const stats = this.hosts.get(host) ?? {
      ok: 0,
      changed: 0,
      unreachable: 0,
      failed: 0,
      skipped: 0,
      rescued: 0,
      ignored: 0,
    };
    this.hosts.set(host, stats);
    stats[what]++;
  }

  store(owner: string, data: Dict, aggregate: boolean): void {
    const stored: Dict = this.custom.get(owner) ?? new Map();
    this.custom.set(owner, stored);
    for (const [name, value] of data) stored.set(name, aggregate ? combine(stored.get(name) ?? null, value) : value);
  }
}

function combine(earlier: Value, later: Value): Value {
  if (isDict(earlier) && isDict(later)) return mergeDicts(earlier, later);
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (typeof earlier === 'string' && typeof later === 'string') return earlier + later;
  const sum = Number(numericValue(earlier)) + Number(numericValue(later));
  if (Number.isNaN(sum)) return later;
  return earlier instanceof Float || later instanceof Float ? new Float(sum) : sum;
}
