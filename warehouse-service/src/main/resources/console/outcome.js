// How a statement's progress and its failure are shown, wherever it was started.
import { bar, el, failure, link } from './dom.js';

const STATES = { QUEUED: 'Waiting for a place', RUNNING: 'Running', CANCELLING: 'Stopping' };

const whereToLook = id => (id ? link('history', id, 'Details') : el('a', { href: '#/history' }, 'Look in History'));

export const progressOf = ({ id, state, progress }) => (state === 'UNKNOWN'
  ? el('span.unknown', 'Outcome unknown until the server answers. ', whereToLook(id))
  : [bar(progress), STATES[state]]);

export const failureOf = error => (error.code === 'OUTCOME_UNKNOWN'
  ? el('div.warning.unknown', { role: 'alert' }, el('strong', 'Outcome unknown'), error.message, ' ', whereToLook(error.id))
  : failure(error, error.id && el('p', whereToLook(error.id))));

/** For a failure before the statement itself was sent. */
export const notSent = error => failure({ code: error.code, message: `${error.message} The statement was not sent.` });
