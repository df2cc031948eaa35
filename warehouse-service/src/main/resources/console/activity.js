// History, running statements, advice and the blacklist.
import { literal, PAGES, select, submit } from './api.js';
import { action, badge, bar, card, el, empty, failure, fill, heading, later, link, list } from './dom.js';
import { age, count, duration, plural, words } from './format.js';

const SHOWN = 200;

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
  if (!statements.length) return empty('No statements', 'None in history matches.');
  return [list(statements, [
    ['Statement', row => [
      link('history', row.id, el('code', { title: row.statement }, row.statement)),
      el('small', `${age(row.started_at)} · ${sender(row)}`),
    ], 'statement'],
    ['', row => [row.error_code && badge(row.error_code, 'failed'), row.findings.map(kind => badge(words(kind), 'finding'))], 'number'],
    ['Route', row => row.route && badge(row.route)],
    ['Partitions', row => (row.partitions_total ? `${row.partitions_read} of ${row.partitions_total}` : ''), 'number'],
    ['Rows', row => count(row.row_count), 'number'],
    ['Time', row => duration(row.elapsed_ms), 'number'],
  ]), statements.length === SHOWN && el('small', `Only the first ${SHOWN} are shown.`)];
}

export function historyPage() {
  const content = card(null);
  const load = () => fill(content, later(historyList(view.value, search.value)));
  const view = el('select', { ariaLabel: 'View', onchange: load }, Object.keys(VIEWS).map(name => el('option', name)));
  const search = el('input', { type: 'search', placeholder: 'Text, user or application', onchange: load });
  return [heading('History', 'Statements that have ended.', search, view), load()];
}

async function runningList() {
  const statements = await select('SELECT * FROM system.running_queries WHERE application <> ?', PAGES);
  return statements.length ? list(statements, [
    ['Statement', row => [el('code', { title: row.statement }, row.statement), el('small', sender(row))], 'statement'],
    ['State', row => badge(row.state.toLowerCase())],
    ['Progress', row => bar(row.progress), 'timeline'],
    ['Time', row => duration(row.elapsed_ms), 'number'],
    ['', row => el('div', action('button', 'Cancel', () => select(`CANCEL QUERY ${literal(row.id)}`))), 'number'],
  ]) : empty('Nothing is running');
}

export async function runningPage() {
  const content = card(null, await runningList());
  const refresh = async () => {
    if (!content.isConnected) return;
    // A button that is replaced between press and release would miss its click.
    if (!document.hidden && !content.matches(':active')) fill(content, await runningList().catch(failure));
    setTimeout(refresh, 2000);
  };
  setTimeout(refresh, 2000);
  return [heading('Running', 'Statements that are on Spark or waiting for it.'), content];
}

export function adviceView(advice) {
  const tools = el('div.tools');
  const apply = async () => {
    if (!confirm(`Run this now? Other writes to the table wait until it ends.\n\n${advice.sql}`)) return;
    await submit({ sql: advice.sql }, 0);
    fill(tools, badge('Applied', 'lookup'));
  };
  return el('section.card.advice',
    el('div.title', el('h2', advice.proposal), badge(words(advice.kind), 'finding')),
    el('p', link('tables', advice.table_name), ` · ${advice.evidence}`),
    el('div.apply', el('pre', advice.sql), fill(tools, action('button.primary', 'Apply', apply))));
}

export async function advicePage() {
  const proposals = (await select('SHOW ADVICE')).sort((one, other) => other.statements - one.statements);
  return [
    heading('Advice', 'Changes to tables that would have helped the statements of the last seven days.'),
    proposals.length ? proposals.map(adviceView) : card(null, empty('No advice', 'The tables suit the statements that use them.')),
  ];
}

export async function blacklistPage() {
  const content = card(null);
  const load = async () => {
    const entries = await select('SHOW BLACKLIST');
    const clear = entry => select(`CLEAR BLACKLIST ${literal(entry.fingerprint)}`).then(load);
    return fill(content, entries.length ? list(entries, [
      ['Statement', entry => [el('code', { title: entry.statement }, entry.statement), el('small', entry.application)], 'statement'],
      ['Skips', entry => [badge(entry.engine, 'failed'), el('small', plural(entry.failures, 'failure'))], 'fitted'],
      ['Goes to', entry => badge(entry.answered_by)],
      ['Until (UTC)', entry => entry.expires_at.slice(0, 16), 'number'],
      ['', entry => el('div', action('button', 'Clear', () => clear(entry))), 'number'],
    ]) : empty('The blacklist is empty', 'No kind of query keeps failing on one engine while another answers it.'));
  };
  return [heading('Blacklist', 'Kinds of query that skip an engine on which they keep failing.'), await load()];
}
