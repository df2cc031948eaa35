// A statement's result in the editor: a grid, a chart, and the download.
import { action, badge, el, fill, link, save } from './dom.js';
import { count, duration, isNumeric, plural, text } from './format.js';
import { chartView } from './result-chart.js';

const MAX_CELL = 20_000;

function grid({ columns, rows }) {
  const classes = columns.map(({ type }) => (isNumeric(type) ? 'number' : ''));
  const cell = (value, i) => {
    const shown = value === null ? el('span.null', 'NULL') : text(value);
    return el('td', { className: classes[i] }, shown.length > MAX_CELL ? `${shown.slice(0, MAX_CELL)}…` : shown);
  };
  return el('table.grid',
    el('thead', el('tr', el('th'), columns.map(({ name, type }, i) => el('th', { className: classes[i] }, name, el('small', type))))),
    el('tbody', rows.map((row, i) => el('tr', el('th', i + 1), row.map(cell)))));
}

/** The server writes the file, and marks text that a spreadsheet would run. The byte order mark tells Excel that it is UTF-8. */
async function download(fetchAs, format) {
  const rows = await (await fetchAs(format)).blob();
  save(format === 'csv' ? new Blob(['\uFEFF', rows], { type: 'text/csv' }) : rows, `result.${format}`);
}

export function outcomeOf({ columns, rows, rowsWritten, rowCount }) {
  if (rowsWritten !== undefined) return `${plural(rowsWritten, 'row')} written`;
  return columns.length ? plural(rowCount ?? rows.length, 'row') : 'Done';
}

export function resultView(result, fetchAs) {
  const { id, stats, truncated, warnings = [] } = result;
  if (result.isLost) {
    return el('div.padded', el('p.done', el('strong', 'Done'), '. The statement succeeded, but the server no longer has its result. ', link('history', id, 'Details')));
  }
  const hasRows = result.columns.length > 0 && result.rowsWritten === undefined;
  const body = el('div.body', { tabIndex: hasRows ? 0 : -1, role: 'region', ariaLabel: 'Result' });
  const tabs = Object.entries({ Rows: grid, Chart: chartView }).map(([name, view]) =>
    el('button.tab', {
      onclick: event => {
        tabs.forEach(tab => { tab.ariaPressed = String(tab === event.target); });
        fill(body, view(result));
      },
    }, name));
  if (hasRows) tabs[0].click();
  return [
    el('div.summary', { role: 'status' },
      hasRows && el('span.tabs', tabs),
      el('strong', truncated && `First ${count(result.rows.length)} of `, outcomeOf(result)),
      el('span', duration(stats.elapsedMs)),
      badge(stats.route),
      stats.partitionsTotal > 0 && el('span', `${stats.partitionsRead} of ${stats.partitionsTotal} partitions`),
      stats.derivedPredicates.map(predicate => el('code.derived', { title: `Derived: ${predicate}` }, predicate)),
      stats.summaries.map(name => el('span', `from ${name}`)),
      el('span.spacer'),
      link('history', id, 'Plan and timings'),
      hasRows && fetchAs && action('button', 'Download CSV', () => download(fetchAs, 'csv')),
      hasRows && fetchAs && action('button', 'Download Parquet', () => download(fetchAs, 'parquet'))),
    warnings.map(warning => el('div.warning', warning)),
    body,
  ];
}
