import { expect, test } from 'vitest';
import { Bytes } from '../../modules/values/bytes.ts';

test("bytes that are not all UTF-8 keep their characters as text, as with Python's surrogateescape", () => {
  expect(new Bytes(Buffer.from([0xc3, 0xa9, 0xff, 0x61])).serialize()).toBe('é\udcffa');
});
