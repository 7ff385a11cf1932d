/**
 * Reads an API server's /metrics into `{ requests: { 'LIST nodes': 2 }, watches: { nodes: 1 } }`. The server's
 * requests to itself are counted too, so compare two readings. A WATCH is among `requests` only once it has ended.
 */
export function countRequests(metrics) {
  const counts = { requests: {}, watches: {} };
  const add = (table, key, value) => (table[key] = (table[key] ?? 0) + Number(value));
  const samples = /^apiserver_(request_total|longrunning_requests|longrunning_gauge)\{(.*)\} (\S+)$/gm;
  for (const [, metric, labels, value] of metrics.matchAll(samples)) {
    const { verb, resource, subresource } = Object.fromEntries(
      [...labels.matchAll(/(\w+)="([^"]*)"/g)].map((match) => match.slice(1)),
    );
    const target = [resource, subresource].filter(Boolean).join('/');
    if (metric === 'request_total') add(counts.requests, `${verb} ${target}`, value);
    else if (verb === 'WATCH') add(counts.watches, target, value);
  }
  return counts;
}
