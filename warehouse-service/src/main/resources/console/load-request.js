// The calls that preview a load and run it. A request is {files, parameters}.
import { json, select } from './api.js';
import { errorOf } from './connection.js';

const ALL_BAD_ROWS = Number.MAX_SAFE_INTEGER;

/** A browser refuses to read a file that has changed since it was chosen, and would report that as a lost connection. */
export const requireUnchanged = ({ files }) => Promise.all(files.map(file => file.slice(0, 1).arrayBuffer().catch(() => {
  throw errorOf({ code: 'FILE_UNREADABLE', message: `${file.name} has changed since you chose it, or cannot be read. Choose it again.` });
})));

async function send(request, more, options) {
  await requireUnchanged(request);
  const form = new FormData();
  request.files.forEach(file => form.append('file', file));
  const query = new URLSearchParams([...request.parameters, ...Object.entries({ 'return-rejects': true, ...more })]);
  return json('POST', `api/v1/load?${query}`, form, options);
}

/** It allows any number of bad rows, so that it can list them. */
export const preview = (request, ticket, signal) =>
  send(request, { 'dry-run': true, 'return-preview': true, 'max-bad-rows': ALL_BAD_ROWS, ticket }, { signal });

/** However often it is sent with one label, it stores the rows once. */
export const load = (request, allowedBadRows, label, signal) =>
  send(request, { 'max-bad-rows': allowedBadRows, label, ticket: label }, { application: 'console', signal });

/** From 0 to 1, or null while the server is not working on the files. */
export const progressOf = ticket => json('GET', `api/v1/load/${ticket}`).then(({ progress }) => progress, () => null);

/** What the server has on record of a committed load, if the caller may see that. */
export async function committedLoad(label) {
  const [found] = await select('SELECT database_name, table_name, rows, bad_rows FROM system.loads WHERE label = ?', label);
  return found && { table: `${found.database_name}.${found.table_name}`, rows: found.rows, badRows: found.bad_rows, warnings: [] };
}
