import { constants, readlinkSync } from 'node:fs';
import { spec } from '#generated/specs/stat.js';
import { digest } from '../sdk/files/digest.ts';
import { readContext } from '../sdk/files/selinux.ts';
import { canAccess, realPath, statusOf, under } from '../sdk/files/status.ts';
import { askTool } from '../sdk/files/tool.ts';
import { defineModule, type Environment } from '../sdk/module.ts';
import type { JsonObject } from '../values/json.ts';
import { statusFacts } from './paths/facts.ts';

const FLAG_NAMES: Readonly<Record<string, string>> = {
  A: 'noatime',
  a: 'append',
  c: 'compressed',
  C: 'nocow',
  d: 'nodump',
  D: 'dirsync',
  e: 'extents',
  E: 'encrypted',
  h: 'blocksize',
  i: 'immutable',
  I: 'indexed',
  j: 'journalled',
  N: 'inline',
  s: 'zero',
  S: 'synchronous',
  t: 'notail',
  T: 'blockroot',
  u: 'undelete',
  X: 'compressedraw',
  Z: 'compresseddirty',
};

export default defineModule(spec, (args, { cwd, env }) => {
  const path = under(cwd, args.path);
  const status = statusOf(path, args.follow);
  if (!status) return { stat: { exists: false } };
  const readable = canAccess(path, constants.R_OK);
  return {
    stat: {
      exists: true,
      ...statusFacts(args.path, status, env),
      blocks: status.blocks,
      block_size: status.blksize,
      device_type: status.rdev,
      readable,
      writeable: canAccess(path, constants.W_OK),
      executable: canAccess(path, constants.X_OK),
      ...(status.isSymbolicLink() && { lnk_source: realPath(path), lnk_target: readlinkSync(path) }),
      ...(args.get_checksum &&
        status.isFile() &&
        readable && { checksum: digest({ from: path }, args.checksum_algorithm) }),
      ...(args.get_mime && mimeFacts(path, env)),
      ...(args.get_attributes && flagFacts(path, env)),
      ...(args.get_selinux_context && { selinux_context: readContext(path, env)?.join(':') }),
    },
  };
});

function mimeFacts(path: string, env: Environment): JsonObject {
  const answer = askTool(['file', '--brief', '--mime', '--', path], env) ?? '';
  const [, mimetype = 'unknown', charset = 'unknown'] = /^(\S+); charset=(\S+)$/.exec(answer) ?? [];
  return { mimetype, charset };
}

function flagFacts(path: string, env: Environment): JsonObject {
  const [, version = null, shown = ''] =
    /^\s*(\d+)\s+(\S+)/.exec(askTool(['lsattr', '-vd', '--', path], env) ?? '') ?? [];
  const attr_flags = shown.replaceAll('-', '');
  return { version, attr_flags, attributes: [...attr_flags].flatMap((letter) => FLAG_NAMES[letter] ?? []) };
}
