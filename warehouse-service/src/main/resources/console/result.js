// A statement's result in the editor: a grid, a chart, and the download.
import { chart, overCategories } from './charts.js';
import { action, badge, el, empty, fill, link } from './dom.js';
import { count, duration, isNumeric, plural, text } from './format.js';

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

function chartView({ columns, rows }) {
  const numeric = [...columns.keys()].filter(i => isNumeric(columns[i].type));
  if (!numeric.length) return empty('Nothing to draw', 'A chart needs a column of numbers.');
  const choice = (options, value) => Object.assign(
    el('select', { onchange: () => draw() }, options.map(([key, name]) => el('option', { value: key }, name))), { value });
  const named = indexes => indexes.map(i => [i, columns[i].name]);
  const kind = choice([['bar', 'Bars'], ['line', 'Lines']], /^(date|timestamp|timestamp\(6\))$/.test(columns[0].type) ? 'line' : 'bar');
  const across = choice(named([...columns.keys()]), 0);
  const up = choice([...named(numeric), ['all', 'All numbers']], numeric.at(-1));
  const canvas = el('div.canvas');
  function draw() {
    const shown = up.value === 'all' ? numeric.filter(i => i !== Number(across.value)) : [up.value];
    const series = shown.map(i => ({
      type: kind.value,
      name: columns[i].name,
      data: rows.map(row => (row[i] === null ? null : Number(row[i]))),
    }));
    const names = rows.map(row => (row[across.value] === null ? 'NULL' : text(row[across.value])));
    fill(canvas, chart('The result', overCategories(names, series, count), { height: '100%' }));
  }
  draw();
  return el('div.plot', el('div.choices', el('label', 'Show', up), el('label', 'by', across), el('label', 'as', kind)), canvas);
}

/** The server writes the file, and marks text that a spreadsheet would run. The byte order mark tells Excel that it is UTF-8. */
async function download(fetchAs, format) {
  const rows = await (await fetchAs(format)).blob();
  const href = URL.createObjectURL(format === 'csv' ? new Blob(['\uFEFF', rows], { type: 'text/csv' }) : rows);
  el('a', { href, download: `result.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function outcomeOf({ columns, rows, rowsWritten, truncated }) {
  if (rowsWritten !== undefined) return `${plural(rowsWritten, 'row')} written`;
  return columns.length ? `${truncated ? 'First ' : ''}${plural(rows.length, 'row')}` : 'Done';
}

export function resultView(result, fetchAs) {
  const { id, stats, warnings = [] } = result;
  const hasRows = result.columns.length > 0 && result.rowsWritten === undefined;
  const body = el('div.body');
  const tabs = Object.entries({ Rows: grid, Chart: chartView }).map(([name, view]) =>
    el('button.tab', {
      onclick: event => {
        tabs.forEach(tab => { tab.ariaPressed = String(tab === event.target); });
        fill(body, view(result));
      },
    }, name));
  if (hasRows) tabs[0].click();
  return [
    el('div.summary',
      hasRows && el('span.tabs', tabs),
      el('strong', outcomeOf(result)),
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
