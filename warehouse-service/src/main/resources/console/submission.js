// Follows a person's statement to its end, also across an outage. A statement is called failed only if the server says so.
import { call, inHistory, json } from './api.js';
import { errorOf, mayPass, pause } from './connection.js';

const UNFINISHED = ['QUEUED', 'RUNNING', 'CANCELLING'];
const RETRY_MS = 500;
const QUICK = { isQuick: true };

/** A name by which the server finds a statement whose id never arrived, and by which it runs a repeated request once. */
export const newTicket = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

const outcomeUnknown = id => errorOf({
  id,
  code: 'OUTCOME_UNKNOWN',
  message: 'The connection was lost, and the server has no record of this statement. It may or may not have taken effect. Look before you run it again.',
});

/** Asks until the server answers. */
async function insist(ask, onProgress) {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!mayPass(error)) throw error;
      onProgress({ state: 'UNKNOWN' });
      await pause(RETRY_MS);
    }
  }
}

/** A restart forgets results, but history tells how a statement ended. */
async function fromHistory(id, onProgress) {
  const ended = id && await insist(() => inHistory(id), onProgress).catch(() => null);
  if (!ended) throw outcomeUnknown(id);
  if (ended.error_code) throw errorOf({ id, code: ended.error_code, message: ended.error_message });
  return { id, isLost: true, columns: [], rows: [] };
}

/**
 * Gives the result of the statement with this ticket, or one with `isLost` if it succeeded but its rows are gone.
 * `stop` is an AbortSignal that asks it to end. `onProgress` is given its status, with the state UNKNOWN in an outage.
 */
export async function follow(ticket, { id, stop, onProgress = () => {} }) {
  const path = `api/v1/queries/${ticket}`;
  const report = status => onProgress({ id, ...status });
  let status;
  try {
    for (let wait = 10; ; wait = Math.min(400, wait * 1.5)) {
      status = await insist(() => json('GET', path, null, QUICK), report);
      id = status.id;
      if (!UNFINISHED.includes(status.state)) break;
      report(status);
      // On a statement that has just ended this deletes it, and the reply is its last status.
      if (stop?.aborted && status.state !== 'CANCELLING') {
        const last = await insist(() => json('DELETE', path, null, QUICK), report);
        if (last.state === 'FAILED') throw errorOf({ ...last.error, id });
      }
      await pause(wait);
    }
    if (status.error) throw errorOf({ ...status.error, id });
    return await insist(() => json('GET', `${path}/result`, null, QUICK), report);
  } catch (error) {
    if (error.id) throw error;
    if (error.code === 'RESULT_PURGED') throw Object.assign(error, { id });
    return await fromHistory(id, report);
  } finally {
    if (status && !UNFINISHED.includes(status.state)) call('DELETE', path).catch(() => {});
  }
}

/** Runs a statement with no connection open, and gives its first `limit` rows. The other options are those of `follow`. */
export async function submit(request, { limit, ticket = newTicket(), ...options }) {
  const { id } = await json('POST', `api/v1/queries?limit=${limit}&ticket=${ticket}`, request, { application: 'console', ...QUICK })
    .catch(error => (error.code === 'UNREACHABLE' ? {} : Promise.reject(error)));
  return follow(ticket, { id, ...options });
}
