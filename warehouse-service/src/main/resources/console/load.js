// Loading files: a form, a preview that always belongs to what the form says, and the load itself.
import { connection, pause } from './connection.js';
import { bar, card, el, empty, failure, fill, heading, part } from './dom.js';
import { count, plural } from './format.js';
import { loadForm } from './load-form.js';
import { loadedView, previewCards } from './load-report.js';
import { committedLoad, load, preview, progressOf, requireUnchanged } from './load-request.js';
import { newTicket } from './submission.js';

/** Each preview sends the files, so larger ones are previewed only on request. */
const MOST_BYTES_UNASKED = 20e6;
const TYPING_MS = 500;
const PROGRESS_MS = 400;
const LOOKUP_MS = 3000;

const button = (selector, label, onclick) => el(selector, { type: 'button', onclick }, label);

const isUnanswered = error => error.code === 'UNREACHABLE' || error.name === 'AbortError';

/** A proxy's refusal has no code, and these failures may come after the commit. */
const storedNothing = error =>
  !isUnanswered(error) && Boolean(error.code) && !['OUTCOME_UNKNOWN', 'INTERNAL_ERROR', 'OUT_OF_MEMORY'].includes(error.code);

function progressView(ticket, work) {
  const node = el('div.progress', bar(0), 'Sending the files');
  let hasEnded = false;
  const end = () => { hasEnded = true; };
  work.then(end, end);
  (async () => {
    for (await pause(PROGRESS_MS); !hasEnded; await pause(PROGRESS_MS)) {
      const share = await progressOf(ticket);
      if (share !== null) fill(node, bar(share), `${Math.floor(100 * share)}%`);
    }
  })();
  return node;
}

class LoadPage {
  form = loadForm(() => this.outdate());
  /** What to do next, or what has happened. */
  status = el('section.card.load-status', { role: 'status', tabIndex: -1 });
  details = el('div.preview');
  /** Ends the preview that is due, under way or shown. */
  previewing = new AbortController();
  node = el('div.load', el('form.card', { onsubmit: event => event.preventDefault() }, this.form.node), el('div', this.status, this.details));

  constructor() {
    this.outdate();
    addEventListener('beforeunload', event => this.form.node.disabled && event.preventDefault());
  }

  say(...content) {
    const hadFocus = this.status.contains(document.activeElement);
    fill(this.status, content);
    if (hadFocus) this.status.focus({ preventScroll: true });
  }

  shortcutsFor = messages => el('div.tools.shortcuts', this.form.shortcutsFor(messages));

  /** The last preview stays in sight, since it tells what to type, but it is marked and nothing in it can be used. */
  outdate() {
    this.previewing.abort();
    const { signal } = this.previewing = new AbortController();
    const request = this.form.request();
    const refusal = this.status.querySelector('.failure');
    if (refusal) fill(this.details, card(null, refusal));
    this.details.inert = true;
    this.details.classList.add('stale');
    if (!request) {
      this.say(empty('Choose files and name a table', 'You will see a preview before anything is stored.'));
    } else if (request.files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES_UNASKED) {
      this.say(el('h2', 'Ready for a preview'), el('p', 'It sends the files and checks every row, and stores nothing.'),
        el('div.tools', button('button.primary', 'Preview', () => this.preview(request, signal))));
    } else {
      this.say(el('h2', 'Making a preview'), el('div.progress', bar(0)));
      setTimeout(() => signal.aborted || this.preview(request, signal), TYPING_MS);
    }
  }

  async preview(request, signal) {
    const ticket = newTicket();
    const work = preview(request, ticket, signal);
    this.say(el('h2', 'Making a preview'), progressView(ticket, work));
    const { report, error } = await work.then(done => ({ report: done }), failed => ({ error: failed }));
    if (signal.aborted) return;
    if (error) {
      this.refuse(error);
      if (error.code === 'UNREACHABLE') connection.addEventListener('back', () => this.outdate(), { signal });
    } else {
      this.showDetails(previewCards(report, this.shortcutsFor));
      this.offer(request, report);
      // A file may be corrected in another program while its preview is shown.
      addEventListener('focus', () => requireUnchanged(request).catch(changed => signal.aborted || this.refuse(changed)), { signal });
    }
  }

  showDetails(...content) {
    fill(this.details, content).inert = false;
    this.details.classList.remove('stale');
  }

  refuse(error, title = 'There is no preview') {
    this.showDetails();
    this.say(el('h2', title), failure(error),
      error.code === 'ALREADY_EXISTS' && el('p', 'Give the new table another name, or choose “An existing table”.'),
      el('div.tools.shortcuts', this.form.shortcutsFor([error.message]), button('button', 'Preview again', () => this.outdate())));
  }

  offer(request, { table, rows, badRows }) {
    const allowed = el('input', { type: 'number', name: 'max-bad-rows', min: 0, value: 0 });
    const start = button('button.primary', `Load ${plural(rows, 'row')}`, () => this.load(request, Math.floor(allowed.value)));
    const leaveOut = button('button', `Allow ${count(badRows)}`, () => {
      allowed.value = badRows;
      allowed.oninput();
      start.focus();
    });
    allowed.oninput = () => { start.disabled = !(Number(allowed.value) >= badRows); };
    allowed.oninput();
    this.say(
      el('h2', `${plural(rows, 'row')} can be loaded into ${request.creates ? 'the new table ' : ''}${table}`),
      badRows > 0 && el('p', `${plural(badRows, 'row')} would be refused. Change an option, correct the file, or allow the load to leave them out.`),
      el('div.tools', badRows > 0 && [el('label.flag', 'Bad rows allowed', allowed), leaveOut], start));
  }

  /** @param doubted the label of an earlier attempt whose outcome is unknown */
  async load(request, allowedBadRows, doubted) {
    const label = doubted ?? `console-${newTicket()}`;
    const stop = new AbortController();
    const work = load(request, allowedBadRows, label, stop.signal);
    this.previewing.abort();
    this.form.node.disabled = true;
    this.showDetails();
    this.say(el('h2', 'Loading'), progressView(label, work), el('div.tools', button('button', 'Stop', () => stop.abort())));
    try {
      this.finish(await work);
    } catch (error) {
      if (doubted || !storedNothing(error)) {
        this.doubt(label, () => this.load(request, allowedBadRows, label), !isUnanswered(error) && error);
      } else {
        this.form.node.disabled = false;
        this.refuse(error, 'Nothing was loaded');
      }
    }
  }

  /** The files are let go, so that they are not loaded twice by a slip. */
  finish(report) {
    this.release();
    this.say(loadedView(report));
  }

  release() {
    this.form.node.disabled = false;
    this.form.clearFiles();
  }

  /** The form stays locked meanwhile: a changed request would have another label, and could store the rows twice. */
  doubt(label, sendAgain, error) {
    const lookup = part(async () => {
      const report = await committedLoad(label);
      // Only the reply to a repeat has the refused rows.
      if (report?.badRows === 0 && this.status.contains(lookup)) this.finish(report);
      return el('p.footnote', report
        ? `The load did commit, with ${plural(report.rows, 'row')}. Send it again to get the refused rows.`
        : 'So far the server has no record of this load that you may see.');
    }, LOOKUP_MS);
    const giveUp = () => {
      this.release();
      this.say(el('h2', 'Outcome unknown'), el('p', 'If the load has committed, system.loads lists it with the label ', el('code', label), '.'));
    };
    this.say(
      el('h2', 'Outcome unknown'),
      el('p', 'The load ended without a clear answer, so either all its rows are stored or none. Sending it again is safe: its label ',
        el('code', label), ' lets it commit only once.'),
      error && failure(error),
      lookup,
      el('div.tools', button('button.primary', 'Send again', sendAgain), button('button', 'Start another load', giveUp)));
  }
}

/** One for as long as the console is open, so that a load goes on while other pages are shown. */
let page;

export function loadPage() {
  page ??= new LoadPage();
  page.status.querySelector('.part')?.reload();
  return [heading('Load', 'CSV, JSON, Parquet, ORC or Arrow, and text that is compressed with gzip or zstd. A load stores all its rows or none.'), page.node];
}
