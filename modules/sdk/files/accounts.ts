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
  if (!accounts.has(key)) accounts.set(key, parseAccount(askTool(['getent', '--', database, String(key)], env) ?? ''));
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

function parseAccount(line: string): Account | undefined {
  const [name, , id, , , home] = line.split(':');
  return name && id ? { name, id: Number(id), home } : undefined;
}
