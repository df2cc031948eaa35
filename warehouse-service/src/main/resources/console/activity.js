// History, running statements and the blacklist.
import { literal, PAGES, select } from './api.js';
import { action, badge, bar, card, el, empty, heading, link, list, part } from './dom.js';
import { age, count, duration, plural, words } from './format.js';

const SHOWN = 200;
const REFRESH_MS = 2000;

const VIEWS = {
  Latest: ['true', 'started_at'],
  Slowest: ['true', 'elapsed_ms'],
  'With findings': ['size(findings) > 0', 'started_at'],
  Failed: ['error_code IS NOT NULL', 'started_at'],
};

const sender = statement => [statement.user, statement.application].filter(Boolean).join(' · ');

async function historyList(view, search) {
  const [condition, order] = VIEWS[view];
  const statements = await select(
    `SELECT id, started_at, user, application, statement, route, elapsed_ms, row_count, partitions_read, partitions_total,
       error_code, array_distinct(findings.kind) AS findings
     FROM system.query_history
     WHERE application <> ? AND ${condition} AND instr(lower(concat_ws(' ', statement, user, application)), lower(?)) > 0
     ORDER BY ${order} DESC LIMIT ${SHOWN}`, PAGES, search);
  if (!statements.length) return empty('No statements', 'History has none that matches and that you may see.');
  return [list(statements, [
    ['Statement', row => [
      link('history', row.id, el('code', { title: row.statement }, row.statement)),
      el('small', `${age(row.started_at)} · ${sender(row)}`),
    ], 'statement'],
    ['', row => [row.error_code && badge(row.error_code, 'failed'), row.findings.map(kind => badge(words(kind), 'finding'))], 'number'],
    ['Route', row => row.route && badge(row.route)],
    ['Partitions', row => (row.partitions_total ? `${row.partitions_read} of ${row.partitions_total}` : ''), 'number'],
    ['Rows', row => (row.error_code ? '' : count(row.row_count)), 'number'],
    ['Time', row => duration(row.elapsed_ms), 'number'],
  ]), statements.length === SHOWN && el('small', `Only the first ${SHOWN} are shown.`)];
}

/** They outlast the page, so that coming back from a statement finds the list as it was left. */
const view = el('select', { ariaLabel: 'View' }, Object.keys(VIEWS).map(name => el('option', name)));
const search = el('input', { type: 'search', ariaLabel: 'Search', placeholder: 'Text, user or application' });

export function historyPage() {
  const statements = part(() => historyList(view.value, search.value));
  view.onchange = search.onchange = statements.reload;
  return [heading('History', 'Statements that have ended.', search, view), card(null, statements)];
}

const rowButton = (label, key, run) => Object.assign(action('button', label, run), { name: key });

export function runningPage() {
  const cancel = row => select(`CANCEL QUERY ${literal(row.id)}`).then(running.reload);
  const running = part(async () => {
    const statements = await select('SELECT * FROM system.running_queries WHERE application <> ?', PAGES);
    return statements.length ? list(statements, [
      ['Statement', row => [el('code', { title: row.statement }, row.statement), el('small', sender(row))], 'statement'],
      ['State', row => badge(row.state.toLowerCase())],
      ['Progress', row => bar(row.progress), 'timeline'],
      ['Time', row => duration(row.elapsed_ms), 'number'],
      ['', row => rowButton('Cancel', row.id, () => cancel(row)), 'number'],
    ]) : empty('Nothing is running that you may see');
  }, REFRESH_MS);
  return [heading('Running', 'Statements that are on Spark or waiting for it.'), card(null, running)];
}

export function blacklistPage() {
  const clear = entry => select(`CLEAR BLACKLIST ${literal(entry.fingerprint)}`).then(blacklist.reload);
  const blacklist = part(async () => {
    const entries = await select('SHOW BLACKLIST');
    return entries.length ? list(entries, [
      ['Statement', entry => [el('code', { title: entry.statement }, entry.statement), el('small', entry.application)], 'statement'],
      ['Skips', entry => [badge(entry.engine, 'failed'), el('small', plural(entry.failures, 'failure'))], 'fitted'],
      ['Goes to', entry => badge(entry.answered_by)],
      ['Until (UTC)', entry => entry.expires_at.slice(0, 16), 'number'],
      ['', entry => rowButton('Clear', `${entry.fingerprint} ${entry.engine}`, () => clear(entry)), 'number'],
    ]) : empty('The blacklist is empty', 'No kind of query keeps failing on one engine while another answers it.');
  });
  return [heading('Blacklist', 'Kinds of query that skip an engine on which they keep failing.'), card(null, blacklist)];
}
