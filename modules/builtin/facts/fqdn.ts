/** The name that the resolver has for the node's address. `hosts` holds the rows of /etc/hosts, which come before DNS. */
export async function qualifiedName(nodename: string, hosts: readonly string[][]): Promise<string> {
  const [address] = hosts.find((row) => row.includes(nodename, 1)) ?? [];
  const names = hosts.find(([other]) => other === address)?.slice(1) ?? (await askResolver(nodename));
  return names.find((name) => name.includes('.')) ?? names[0] ?? nodename;
}

async function askResolver(nodename: string): Promise<string[]> {
  const { lookup, lookupService } = process.getBuiltinModule('node:dns/promises');
  try {
    return [(await lookupService((await lookup(nodename)).address, 0)).hostname];
  } catch {
    return [];
  }
}
