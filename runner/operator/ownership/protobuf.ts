import type { Marks } from './marks.ts';

const MAGIC = Buffer.from('k8s\0');
/** Field numbers, from apimachinery's generated.proto files. */
const [RAW, METADATA, ANNOTATIONS, OWNER_REFERENCES] = [2, 1, 12, 13];
const REFERENCE = { kind: 1, name: 3, uid: 4, apiVersion: 5 };
const LENGTH_DELIMITED = 2;

/**
 * Adds marks to an object in Kubernetes's protobuf envelope. A message's field that comes twice is merged, so a second
 * `metadata` at the object's end does it, whatever the kind.
 */
export function protobufWithMarks(body: Buffer, { references, annotations }: Marks): Buffer {
  if (!body.subarray(0, MAGIC.length).equals(MAGIC)) throw new Error("the body is not in Kubernetes's protobuf format");
  // A client that read the object before it replaces it sends the references back.
  const lacking = references.filter(({ uid }) => !body.includes(text(REFERENCE.uid, String(uid))));
  const metadata = field(METADATA, [
    ...Object.entries(annotations).map(([key, value]) => field(ANNOTATIONS, [text(1, key), text(2, value)])),
    ...lacking.map((reference) =>
      field(
        OWNER_REFERENCES,
        Object.entries(REFERENCE).map(([name, number]) => text(number, String(reference[name]))),
      ),
    ),
  ]);
  const parts: Buffer[] = [MAGIC];
  for (let at = MAGIC.length; at < body.length; ) {
    const [tag, lengthAt] = readVarint(body, at);
    const [length, start] = readVarint(body, lengthAt);
    at = start + length;
    if (tag % 8 !== LENGTH_DELIMITED || at > body.length) throw new Error('the protobuf envelope is damaged');
    const content = body.subarray(start, at);
    parts.push(field(tag >> 3, tag >> 3 === RAW ? [content, metadata] : [content]));
  }
  return Buffer.concat(parts);
}

function text(number: number, content: string): Buffer {
  return field(number, [Buffer.from(content)]);
}

function field(number: number, parts: readonly Buffer[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([varint(number * 8 + LENGTH_DELIMITED), varint(length), ...parts]);
}

function varint(value: number): Buffer {
  return value < 128 ? Buffer.of(value) : Buffer.concat([Buffer.of((value % 128) + 128), varint(value >>> 7)]);
}

/** The value, and where it ends. */
function readVarint(bytes: Buffer, start: number): [number, number] {
  let value = 0;
  for (const [index, byte] of bytes.subarray(start, start + 5).entries()) {
    value += (byte % 128) * 128 ** index;
    if (byte < 128) return [value, start + index + 1];
  }
  throw new Error('the protobuf envelope is damaged');
}
