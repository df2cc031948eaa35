// The editor's session on the server, for which USE, SET and temporary views last.
import { json } from './api.js';

/** Statements that leave nothing behind in a session. */
const STATELESS = /^(\(|(select|with|values|show|desc|describe|explain|insert|update|delete|merge|alter|drop|create\s+table)\b)/i;

let id;
let hasState = false;
let isLost = false;

/** The database and dialect in force when the server was last asked. */
export const context = { database: 'default', dialect: 'spark' };

/** The statements of a text as the server cuts it, each with its `sql` and its `start`. */
export async function cut(text) {
  const session = id;
  try {
    const { statements, ...inForce } = await json('POST', 'api/v1/statements', { sql: text, session }, { isQuick: true });
    if (session === id) Object.assign(context, inForce);
    return statements;
  } catch (error) {
    if (error.code !== 'SESSION_NOT_FOUND') throw error;
    if (session === id) {
      isLost ||= hasState;
      hasState = false;
      id = undefined;
    }
    return cut(text);
  }
}

/** Whether a session has ended with something in it. A statement could then mean another table than before. */
export const hasLostState = () => isLost;

export const acceptLoss = () => { isLost = false; };

export async function requestFor(sql) {
  id ??= (await json('POST', 'api/v1/sessions', null, { isQuick: true })).id;
  hasState ||= !STATELESS.test(sql);
  return { sql, session: id };
}

/** The request that runs a query again. Unless it needs its session, it works after that has ended too. */
export const repeatOf = request => (hasState ? request : { sql: request.sql });
