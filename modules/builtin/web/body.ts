import { readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import type { Arguments } from '#generated/specs/uri.js';
import { under } from '../../sdk/files/status.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { str } from '../../values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../values/value.ts';

export interface Body {
  readonly type: string;
  readonly content: string | Buffer;
}

export const FORM = 'application/x-www-form-urlencoded';
const TYPES: Readonly<Record<string, string>> = {
  '.txt': 'text/plain',
  '.html': 'text/html',
  '.csv': 'text/csv',
  '.xml': 'text/xml',
  '.json': 'application/json',
  '.yaml': 'application/yaml',
  '.yml': 'application/yaml',
  '.zip': 'application/zip',
  '.tar': 'application/x-tar',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
};

/** How each `body_format` writes a body. */
export const BODY_FORMATS: Readonly<Record<Arguments['body_format'], (body: Value, cwd: string) => Body | undefined>> =
  {
    raw: (body) => (body === null ? undefined : { type: FORM, content: asText(body) }),
    json: (body) => ({ type: 'application/json', content: asText(body) }),
    'form-urlencoded': (body) => ({
      type: FORM,
      content: isDict(body) || Array.isArray(body) ? urlencoded(body) : str(body ?? ''),
    }),
    'form-multipart': multipart,
  };

function asText(body: Value): string {
  return typeof body === 'string' ? body : dumpJson(body);
}

function urlencoded(body: Dict | Value[]): string {
  const form = new URLSearchParams();
  for (const pair of body) {
    if (!Array.isArray(pair) || pair.length !== 2) {
      throw new ModuleFailure(
        'failed to parse body as form_urlencoded: each item of a list must be a name and a value',
      );
    }
    const [name = null, values = null] = pair;
    for (const value of Array.isArray(values) ? values : [values])
      if (value !== null) form.append(str(name), str(value));
  }
  return form.toString();
}

function multipart(body: Value, cwd: string): Body {
  if (!isDict(body)) throw new ModuleFailure(`body must be mapping, cannot be type ${typeName(body)}`);
  const boundary = crypto.randomUUID();
  const fields = Array.from(body, ([name, field]) => ({ name: str(name), field })).sort((a, b) =>
    a.name < b.name ? -1 : 1,
  );
  const pieces = fields.flatMap(({ name, field }) => [`--${boundary}\r\n`, ...part(name, field, cwd), '\r\n']);
  const content = Buffer.concat([...pieces, `--${boundary}--\r\n`].map((piece) => Buffer.from(piece)));
  return { type: `multipart/form-data; boundary="${boundary}"`, content };
}

function part(name: string, field: Value, cwd: string): (string | Buffer)[] {
  const refuse = (cause: string): never => {
    throw new ModuleFailure(`failed to parse body as form-multipart: ${cause}`);
  };
  const head = (type: string, filename = ''): string =>
    `Content-Type: ${type.replace(/[\r\n]/g, '')}\r\nContent-Disposition: form-data; name=${quote(name)}${filename && `; filename=${quote(basename(filename))}`}\r\n\r\n`;
  if (typeof field === 'string') return [head('text/plain'), field];
  if (!isDict(field)) return refuse(`a field must be text or a mapping, got ${typeName(field)}`);
  const [filename, content, given, encoding] = ['filename', 'content', 'mime_type', 'multipart_encoding'].map((key) =>
    str(field.get(key) ?? ''),
  );
  const type = given || TYPES[extname(filename ?? '')] || 'application/octet-stream';
  if (content) return [head(type, filename), content];
  const bytes = readFileSync(under(cwd, filename || refuse('a field needs filename or content')));
  if (encoding === '7or8bit') return [head(type, filename), bytes];
  if (encoding && encoding !== 'base64') refuse('multipart_encoding must be base64 or 7or8bit');
  return [
    'Content-Transfer-Encoding: base64\r\n',
    head(type, filename),
    bytes.toString('base64').replace(/.{1,76}/g, '$&\r\n'),
  ];
}

function quote(text: string): string {
  return `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
}
