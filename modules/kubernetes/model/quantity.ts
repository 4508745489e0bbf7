import type { Json } from '../../values/json.ts';

const QUANTITY = /^(\d{1,18})(?:\.(\d{1,3}))?(?:([KMGTPE])i|([mkMGTPE]))?$/;

/** Whether the server would store `written` as `stored`: `0.5` as `500m`, `1024Mi` as `1Gi`. No means not sure. */
export function isStoredAs(written: Json | undefined, stored: Json | undefined): boolean {
  const canonical = normalize(written);
  return canonical !== undefined && canonical === normalize(stored);
}

/** The amount in thousandths, and its notation, which the server keeps. */
function normalize(quantity: Json | undefined): string | undefined {
  const match = typeof quantity === 'object' ? null : QUANTITY.exec(String(quantity));
  if (!match) return undefined;
  const [, whole, fraction = '', binary, decimal] = match;
  const thousandths = BigInt(whole + fraction.padEnd(3, '0'));
  if (binary) return `${thousandths * 1024n ** BigInt('KMGTPE'.indexOf(binary) + 1)} binary`;
  if (decimal === 'm') return thousandths % 1000n === 0n ? String(thousandths / 1000n) : undefined;
  return String(thousandths * 1000n ** BigInt(decimal ? 'kMGTPE'.indexOf(decimal) + 1 : 0));
}
