import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt } from './errors.ts';
import { ruledZone, type Zone, type ZoneTime } from './zone-rule.ts';

const HEADER_BYTES = 44;

/** The zone that an environment's TZ stands for in the C library: a file of the system's, a rule, or else UTC. */
export function zoneOf({ TZ = '/etc/localtime', TZDIR }: Readonly<Record<string, string | undefined>>): Zone {
  const name = TZ.replace(/^:/, '');
  const path = resolve(TZDIR || '/usr/share/zoneinfo', name);
  const listed = attempt(() => (statSync(path).isFile() ? readZone(readFileSync(path)) : undefined));
  return listed ?? ruledZone(name) ?? (() => ({ offset: 0, name: /^[a-z]{3,}/i.exec(name)?.[0] ?? 'UTC' }));
}

/** The format of RFC 8536: a block with 32-bit times, the same with 64-bit ones, and a rule for later times. */
function readZone(file: Buffer): Zone | undefined {
  if (file.toString('latin1', 0, 4) !== 'TZif') return undefined;
  const block = file.subarray(layoutOf(file, 4).end);
  const { count, kindsAt, typesAt, namesAt, end } = layoutOf(block, 8);
  const later = ruledZone(block.toString('latin1', end).trim());
  const timeOfType = (type: number): ZoneTime => {
    const nameAt = namesAt + block.readUInt8(typesAt + type * 6 + 5);
    const offset = Math.trunc(block.readInt32BE(typesAt + type * 6) / 60);
    return { offset, name: block.toString('latin1', nameAt, block.indexOf(0, nameAt)) };
  };
  return (milliseconds) => {
    let passed = count;
    while (passed > 0 && Number(block.readBigInt64BE(HEADER_BYTES + (passed - 1) * 8)) * 1000 > milliseconds) passed--;
    if (later && passed === count) return later(milliseconds);
    return timeOfType(passed > 0 ? block.readUInt8(kindsAt + passed - 1) : 0);
  };
}

function layoutOf(
  block: Buffer,
  timeBytes: number,
): Record<'count' | 'kindsAt' | 'typesAt' | 'namesAt' | 'end', number> {
  const field = (index: number): number => block.readUInt32BE(20 + index * 4);
  const [flags, leaps, count, types, letters] = [field(0) + field(1), field(2), field(3), field(4), field(5)];
  const kindsAt = HEADER_BYTES + count * timeBytes;
  const namesAt = kindsAt + count + types * 6;
  return {
    count,
    kindsAt,
    typesAt: kindsAt + count,
    namesAt,
    end: namesAt + letters + leaps * (timeBytes + 4) + flags,
  };
}
