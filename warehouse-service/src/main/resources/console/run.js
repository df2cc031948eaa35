// One press of Run or Explain: its statements in turn, up to the first that fails, and what is shown of them.
import { call, reasonOf } from './api.js';
import { chosenIn, linesOf, placeOf, positionOf, statementsIn } from './choice.js';
import { el, empty, fill, link } from './dom.js';
import { plural } from './format.js';
import { failureOf, notSent, progressOf } from './outcome.js';
import { outcomeOf, resultView } from './result.js';
import { acceptLoss, context, hasLostState, repeatOf, requestFor } from './session.js';
import { submit } from './submission.js';

const ROWS_SHOWN = 1000;

/** A download runs its statement again, which one such as BACKUP or EXPLAIN ANALYZE must not be. */
const ONLY_READS = /^(\(|(select|with|values|table|from|show|desc|describe|explain(?![^]*\banalyze\b))\b)/i;

/** These may choose another dialect, whose quotes end the later statements elsewhere. */
const MAY_CHANGE_DIALECT = /^(set|reset)\b/i;

/** It stands in the way of every run until its button is pressed, so that a second press of Run cannot hide it. */
function sessionEnded({ code, output }) {
  const onclick = () => {
    acceptLoss();
    fill(output, empty('A new session', `Statements now run in the database ${context.database}.`));
    code.editor.focus();
  };
  return el('div.warning', { role: 'alert' }, el('strong', 'Nothing was run'),
    el('p', 'Your session has ended, and with it what USE and SET chose, and your temporary views.'),
    el('button', { onclick }, `Go on in ${context.database}`));
}

function downloader(request) {
  const again = repeatOf(request);
  return format => call('POST', `api/v1/sql?format=${format}`, again, { application: 'console' }).catch(error => {
    throw error.code === 'SESSION_NOT_FOUND' ? new Error('The session of this result has ended. Run the statement again.') : error;
  });
}

const step = (text, { sql, start, end }, outcome) =>
  el('li', el('span.lines', linesOf(text, start, end)), el('code', sql.slice(0, 300)), outcome);

/** The server's place lies in the text that it was sent. A person needs the one in the editor. */
function placedFailure(error, code, text, statement, prefix) {
  if (!error.line) return failureOf(error);
  const inStatement = placeOf(prefix + statement.sql, error) - prefix.length;
  const place = Math.min(statement.start + Math.max(0, inStatement), statement.end);
  const { line, column } = positionOf(text, place);
  const reason = reasonOf(error);
  const message = `${reason} at line ${line}, column ${column}`;
  if (code.state().text !== text) return failureOf({ ...error, message: `${message} of the text as it was then` });
  code.markFailure(place, reason);
  const view = failureOf({ ...error, message });
  view.lastChild.after(el('button', { onclick: () => code.goTo(place) }, `Go to line ${line}`));
  return view;
}

/** `isExplained` asks for the statements' plans in place of their results. `stop` is an AbortSignal. */
export async function runChosen({ code, output, progress }, isExplained, stop) {
  const state = code.state();
  const { text, to } = state;
  let waiting;
  fill(output);
  try {
    waiting = await chosenIn(state);
  } catch (error) {
    return fill(output, el('div.padded', notSent(error)));
  }
  if (hasLostState()) return fill(output, el('div.padded', sessionEnded({ code, output })));
  if (stop.aborted) return fill(output, empty('Nothing was run'));
  if (!waiting.length) return fill(output, empty('Nothing was run', 'Put the cursor in a statement, or select some.'));

  const steps = el('ol.steps', { ariaLabel: 'Statements that ran' });
  const ran = [];
  const show = (...view) => {
    fill(output, steps, view);
    steps.scrollTop = steps.scrollHeight;
  };
  // The statement that runs would go on after a reload, but those after it would not.
  const warn = event => waiting.length > 0 && event.preventDefault();
  addEventListener('beforeunload', warn);
  code.clearMarks();
  while (waiting.length && !stop.aborted) {
    const statement = waiting.shift();
    const prefix = isExplained && !/^explain\b/i.test(statement.sql) ? 'EXPLAIN ' : '';
    const outcome = el('span', 'running');
    steps.append(step(text, statement, outcome));
    ran.push(statement);
    if (code.state().text === text) code.mark('has-run', ran);
    show();
    let request;
    try {
      request = await requestFor(prefix + statement.sql);
      const result = await submit(request, { limit: ROWS_SHOWN, stop, onProgress: status => fill(progress, progressOf(status)) });
      fill(outcome, link('history', result.id, prefix ? 'explained' : outcomeOf(result)), result.warnings?.length > 0 && ', with a warning');
      show(resultView(result, ONLY_READS.test(request.sql) ? downloader(request) : null));
    } catch (error) {
      fill(outcome, { OUTCOME_UNKNOWN: 'outcome unknown', CANCELLED: 'cancelled' }[error.code] ?? (request ? 'failed' : 'not sent'));
      show(el('div.padded', request ? placedFailure(error, code, text, statement, prefix) : notSent(error)));
      break;
    }
    if (waiting.length && MAY_CHANGE_DIALECT.test(request.sql)) {
      const recut = await statementsIn(text, statement.close, to).catch(() => null);
      if (!recut) break;
      waiting = recut;
    }
  }
  removeEventListener('beforeunload', warn);
  if (waiting.length) {
    steps.append(el('li', el('span.lines', linesOf(text, waiting[0].start, waiting.at(-1).end)), `${plural(waiting.length, 'statement')} not run`));
    steps.scrollTop = steps.scrollHeight;
  }
}
