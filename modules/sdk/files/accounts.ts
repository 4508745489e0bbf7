import { readFileSync } from 'node:fs';
import type { Environment } from '../module.ts';
import { statusOf } from './status.ts';
import { askTool } from './tool.ts';

export type AccountDatabase = 'passwd' | 'group';

export interface Account {
  readonly name: string;
  readonly id: number;
  /** A user's home folder. */
  readonly home: string | undefined;
}

interface Table {
  readonly version: string;
  readonly accounts: Map<string | number, Account | undefined>;
}

const tables = new Map<AccountDatabase, Table>();

/** A user or group, by name or number: from the local file, else from the system's other sources. */
export function findAccount(database: AccountDatabase, key: string | number, env: Environment): Account | undefined {
  const { accounts } = tableOf(database);
  if (!accounts.has(key)) accounts.set(key, askGetent(database, key, env) ?? askDirectoryService(database, key, env));
  return accounts.get(key);
}

/** Read again whenever the file changes, since a playbook may add accounts. */
function tableOf(database: AccountDatabase): Table {
  const path = `/etc/${database}`;
  const status = statusOf(path, true);
  const version = `${status?.ino} ${status?.mtimeMs}`;
  let table = tables.get(database);
  if (table?.version !== version) {
    table = { version, accounts: new Map() };
    for (const line of status ? readFileSync(path, 'utf8').split('\n').reverse() : []) {
      const account = parseAccount(line);
      if (account) table.accounts.set(account.name, account).set(account.id, account);
    }
    tables.set(database, table);
  }
  return table;
}

function askGetent(database: AccountDatabase, key: string | number, env: Environment): Account | undefined {
  return parseAccount(askTool(['getent', '--', database, String(key)], env) ?? '');
}

/** macOS has no getent, and keeps only its system accounts in the files. */
function askDirectoryService(database: AccountDatabase, key: string | number, env: Environment): Account | undefined {
  if (process.platform !== 'darwin') return undefined;
  const [category, idField] = database === 'passwd' ? ['user', 'uid'] : ['group', 'gid'];
  const by = typeof key === 'number' ? idField : 'name';
  const answer = askTool(['dscacheutil', '-q', category, '-a', by, String(key)], env) ?? '';
  const [name, id, home] = ['name', idField, 'dir'].map(
    (field) => new RegExp(`^${field}: (.+)`, 'm').exec(answer)?.[1],
  );
  return name && id ? { name, id: Number(id), home } : undefined;
}

function parseAccount(line: string): Account | undefined {
  const [name, , id, , , home] = line.split(':');
  return name && id ? { name, id: Number(id), home } : undefined;
}
