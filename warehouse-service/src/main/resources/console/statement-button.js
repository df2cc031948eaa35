// A button that runs one statement. While that runs it cannot be sent again, also after a reload or from another tab.
import { greet } from './connection.js';
import { el, fill, keepingFocus } from './dom.js';
import { failureOf, notSent, progressOf } from './outcome.js';
import { inBrowser } from './storage.js';
import { follow, newTicket, submit } from './submission.js';

const ROWS_FETCHED = 1000;

/** By statement, each run that is under way or has failed unseen: what to show of it, and its latest button. */
const runs = new Map();

const keyOf = sql => `running/${sql}`;

function track(sql, start, isResumed) {
  const run = { shown: progressOf({ state: 'RUNNING', progress: 0 }), button: null };
  const show = shown => {
    run.shown = shown;
    run.button?.show(run);
  };
  runs.set(sql, run);
  start(status => show(progressOf(status))).then(
    result => ({ result }),
    // A run of long ago that the server has forgotten needs no word: the page shows things as they are.
    error => ({ shown: isResumed && !error.id ? null : failureOf(error) }),
  ).then(({ result, shown }) => {
    inBrowser.remove(keyOf(sql));
    run.hasEnded = true;
    show(shown);
    if (result || run.button?.node.isConnected) runs.delete(sql);
    if (result) run.button?.onDone(result);
  });
  return run;
}

function runOf(sql) {
  const ticket = inBrowser.read(keyOf(sql));
  return runs.get(sql) ?? (ticket && track(sql, onProgress => follow(ticket, { onProgress }), true));
}

function start(sql) {
  const ticket = newTicket();
  inBrowser.write(keyOf(sql), ticket);
  return track(sql, onProgress => submit({ sql }, { ticket, limit: ROWS_FETCHED, onProgress }), false);
}

/**
 * `check` is called before the statement is sent, and fails if the server is away or the page is out of date.
 * `onDone` is given the result, which has `isLost` and no rows if the server has restarted since the statement succeeded.
 */
export function statementButton(selector, label, sql, { question, check = greet, onDone = () => {} } = {}) {
  const button = el(selector, { type: 'button', name: sql }, label);
  const state = el('div.progress');
  const node = el('div.statement-button', button, state);
  const show = ({ shown, hasEnded }) => {
    keepingFocus(button, !hasEnded);
    fill(state, shown);
  };
  const join = run => {
    run.button = { node, show, onDone };
    show(run);
    if (run.hasEnded) runs.delete(sql);
  };
  button.onclick = async () => {
    if (question && !confirm(question)) return;
    show({});
    await check().then(() => join(runOf(sql) || start(sql)), error => show({ shown: notSent(error), hasEnded: true }));
  };
  const run = runOf(sql);
  if (run) join(run);
  return node;
}
