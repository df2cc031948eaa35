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
    const { statements, ...inForce } = await json('POST', 'api/v1/statements', { sql: text, session });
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

/** True once after a session has ended with something in it. A statement could then mean another table than before. */
export function takeLoss() {
  const wasLost = isLost;
  isLost = false;
  return wasLost;
}

export async function requestFor(sql) {
  id ??= (await json('POST', 'api/v1/sessions')).id;
  hasState ||= !STATELESS.test(sql);
  return { sql, session: id };
}
