// The console's only way to data: the public HTTP API.
import { send, unreachable } from './connection.js';

/** History can tell the statements that fill the pages from those that a person typed. */
export const PAGES = 'console-pages';

/** A body is sent as JSON, unless it is a form. */
export const call = (method, path, body, { application = PAGES, signal, isQuick } = {}) => send(path, {
  method,
  signal,
  isQuick,
  body: body instanceof FormData ? body : body && JSON.stringify(body),
  headers: { 'X-Carbide-Application': application },
});

/** JavaScript's numbers would round a large BIGINT, so it keeps the digits that were sent. */
const exact = (key, value, { source } = {}) =>
  (typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value);

export async function json(...request) {
  const response = await call(...request);
  return JSON.parse(await response.text().catch(error => Promise.reject(error.name === 'AbortError' ? error : unreachable())), exact);
}

/** An error's message without the place that ends it. */
export const reasonOf = error => error.message.replace(/ at line \d+, column \d+$/, '');

export const recordsOf = ({ columns, rows }) => rows.map(row => Object.fromEntries(columns.map((column, i) => [column.name, row[i]])));

/** The rows of a statement as records, with times in UTC. */
export async function select(sql, ...params) {
  const settings = { 'spark.sql.session.timeZone': 'UTC' };
  // A place in a statement that nobody typed would only puzzle.
  return recordsOf(await json('POST', 'api/v1/sql', { sql, params, settings })
    .catch(error => Promise.reject(Object.assign(error, { message: reasonOf(error) }))));
}

/** The statement with this id, once it has ended and if the caller may see it. */
export const inHistory = async id => (await select('SELECT * FROM system.query_history WHERE id = ?', id))[0];

export const identifier = name => `\`${name.replaceAll('`', '``')}\``;

export const literal = text => `'${text.replaceAll('\\', '\\\\').replaceAll("'", "\\'")}'`;

/** Quotes `database.table`. Neither part can hold a dot. */
export const tableName = name => name.split('.').map(identifier).join('.');
