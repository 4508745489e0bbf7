import { isUtf8 } from 'node:buffer';
import { PythonObject, type Value } from './value.ts';

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Python's `bytes`. */
export class Bytes extends PythonObject {
  readonly typeName = 'bytes';

  constructor(readonly buffer: Buffer) {
    super();
  }

  toString(): string {
    const text = this.buffer
      .toString('latin1')
      .replace(/[^ -[\]-~]/g, (byte) => ESCAPES[byte] ?? `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);
    return text.includes("'") && !text.includes('"') ? `b"${text}"` : `b'${text.replaceAll("'", "\\'")}'`;
  }

  /** Text that gives the same bytes when it is written: as in Python, U+DC00 plus a byte stands for that byte. */
  override serialize(): Value {
    const { buffer } = this;
    if (isUtf8(buffer)) return buffer.toString();
    return buffer
      .toString('latin1')
      .replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
  }

  override isTruthy(): boolean {
    return this.buffer.length > 0;
  }

  override equals(other: Value): boolean {
    return other instanceof Bytes && other.buffer.equals(this.buffer);
  }
}
