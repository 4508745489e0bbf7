import type { Flag } from './command.ts';

const describe = 'Accepted; a local connection has no use for it';

/** `ansible-playbook`'s flags for reaching hosts, so that a script which passes them need not change. */
export const CONNECTION_FLAGS = {
  user: { type: 'string', alias: 'u', describe },
  timeout: { type: 'number', alias: 'T', describe },
  'private-key': { type: 'string', alias: 'key-file', describe },
  'ask-pass': { type: 'boolean', alias: 'k', describe },
  'connection-password-file': { type: 'string', alias: 'conn-pass-file', describe },
  'ssh-common-args': { type: 'string', describe },
  'ssh-extra-args': { type: 'string', describe },
  'scp-extra-args': { type: 'string', describe },
  'sftp-extra-args': { type: 'string', describe },
} as const satisfies Record<string, Flag>;
