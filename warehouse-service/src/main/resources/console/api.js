// The console's only way to data: the public HTTP API, as whoever has signed in.

/** History can tell the statements that fill the pages from those that a person typed. */
export const PAGES = 'console-pages';

let authorization = null;
let onRefusal = () => {};

/** Kept in memory alone, so that no password lies in the browser's storage. */
export const authorize = header => { authorization = header; };

export const whenSignInIsNeeded = listener => { onRefusal = listener; };

export async function call(method, path, body, application = PAGES) {
  const response = await fetch(path, {
    method,
    body: body && JSON.stringify(body),
    // Otherwise the browser would answer a refusal with a dialog of its own.
    credentials: 'omit',
    headers: { 'X-Carbide-Application': application, ...(authorization && { Authorization: authorization }) },
  }).catch(() => {
    throw new Error('Cannot reach the server.');
  });
  if (response.ok) return response;
  if (response.status === 401) onRefusal();
  const reply = await response.json().catch(() => ({}));
  throw errorOf(reply.error ?? { message: `The server answered with status ${response.status}.` });
}

const errorOf = described => Object.assign(new Error(), described);

/** JavaScript's numbers would round a large BIGINT, so it keeps the digits that were sent. */
const exact = (key, value, { source } = {}) =>
  (Number.isInteger(value) && !Number.isSafeInteger(value) && source ? source : value);

export const json = async (...request) => JSON.parse(await (await call(...request)).text(), exact);

/** The rows of a statement as records, with times in UTC. */
export async function select(sql, ...params) {
  const settings = { 'spark.sql.session.timeZone': 'UTC' };
  const { columns, rows } = await json('POST', 'api/v1/sql', { sql, params, settings });
  return rows.map(row => Object.fromEntries(columns.map((column, i) => [column.name, row[i]])));
}

/** Runs a statement of a person's, with no connection open. `stop` is an AbortSignal that asks it to end. */
export async function submit(request, limit, stop, onProgress = () => {}) {
  let status = await json('POST', `api/v1/queries?limit=${limit}`, request, 'console');
  const path = `api/v1/queries/${status.id}`;
  for (let pause = 10; ['QUEUED', 'RUNNING', 'CANCELLING'].includes(status.state); pause = Math.min(400, pause * 1.5)) {
    onProgress(status);
    await new Promise(resolve => setTimeout(resolve, pause));
    const mustStop = stop?.aborted;
    status = await json('GET', path);
    if (mustStop && !status.stats && !status.error) {
      stop = null;
      await call('DELETE', path);
    }
  }
  try {
    if (status.error) throw errorOf({ ...status.error, id: status.id });
    return await json('GET', `${path}/result`);
  } finally {
    call('DELETE', path).catch(() => {});
  }
}

export const identifier = name => `\`${name.replaceAll('`', '``')}\``;

export const literal = text => `'${text.replaceAll('\\', '\\\\').replaceAll("'", "\\'")}'`;

/** Quotes `database.table`. Neither part can hold a dot. */
export const tableName = name => name.split('.').map(identifier).join('.');
