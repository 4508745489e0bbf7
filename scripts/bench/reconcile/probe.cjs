// Loaded into the operator, with --expose-gc. It answers each message with the process's own figures.
process.on('message', ({ collect }) => {
  if (collect) globalThis.gc();
  const [{ user, system }, { rss, heapUsed }] = [process.cpuUsage(), process.memoryUsage()];
  process.send({ cpu: (user + system) / 1e6, rss: rss / 2 ** 20, heap: heapUsed / 2 ** 20 });
});
process.channel.unref();
