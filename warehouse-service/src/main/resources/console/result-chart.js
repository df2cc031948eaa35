// A result drawn as bars or lines.
import { chart, overCategories } from './charts.js';
import { el, empty, fill } from './dom.js';
import { count, isNumeric, text } from './format.js';

const MONTHS = ['january', 'february', 'march', 'april', 'may', 'june', 'july', 'august', 'september', 'october', 'november', 'december'];

const asText = new Intl.Collator('en', { numeric: true }).compare;
const isTime = type => /^(date|timestamp)/.test(type);

/** A number that orders text such as `March`, `Mar 2025` and `03/2025`. NaN for any other. */
function monthOf(label) {
  const [, name, number, year = 0] = /^(?:([a-z]{3,})|(\d\d?))(?:[ /.-](\d{4}))?$/i.exec(label) ?? [];
  const month = name ? MONTHS.findIndex(each => each.startsWith(name.toLowerCase())) + 1 : Number(number);
  return month > 0 ? 100 * year + month : NaN;
}

/** How values that have an order of their own compare: numbers, times, and text such as `2025-03`, `7` or `March`. */
function naturalOrder(type, values) {
  if (isNumeric(type)) return (one, other) => Number(one) - Number(other);
  if (isTime(type)) return (one, other) => (one > other) - (one < other);
  if (values.every(value => /^\d+$|^\d{4}\D/.test(text(value)))) return (one, other) => asText(text(one), text(other));
  return values.every(value => monthOf(text(value))) ? (one, other) => monthOf(text(one)) - monthOf(text(other)) : null;
}

/** Every digit that tells a mark of the axis from its neighbors, however small they are. */
function axisNumber(value) {
  const size = Math.abs(value);
  return value.toLocaleString('en', { maximumSignificantDigits: 15, notation: size && (size < 1e-6 || size >= 1e15) ? 'scientific' : 'standard' });
}

const cellText = value => (value === null ? 'NULL' : text(value));

/** NULL, NaN and the infinities leave a gap. */
const height = value => (value !== null && Number.isFinite(Number(value)) ? Number(value) : null);

/** Gives numbers and times their true distances, without which a line would show a false slope. */
function scale(options, type, values) {
  const places = values.map(value => (isTime(type) ? Date.parse(`${value?.replace(' ', 'T')}${type === 'date' ? '' : 'Z'}`) : height(value)));
  if (!(isTime(type) || isNumeric(type)) || !places.every(Number.isFinite)) return;
  const { data, axisLabel, ...axis } = options.xAxis;
  options.useUTC = true;
  options.xAxis = {
    ...axis,
    type: isTime(type) ? 'time' : 'value',
    scale: true,
    axisLabel: { color: axisLabel.color, hideOverlap: true, ...(!isTime(type) && { formatter: axisNumber }) },
    splitLine: { show: false },
  };
  options.series.forEach(series => { series.data = series.data.map((value, i) => [places[i], value]); });
}

function optionsFor(columns, rows, across, shown, type, isSorted) {
  const series = shown.map(i => ({ type, name: columns[i].name, showAllSymbol: true, data: rows.map(row => height(row[i])) }));
  const options = overCategories(rows.map(row => cellText(row[across])), series, axisNumber);
  if (type === 'line' && isSorted) scale(options, columns[across].type, rows.map(row => row[across]));
  // The values as the server sent them, since a number in a chart is a rounded double.
  options.tooltip.formatter = ([{ dataIndex }]) =>
    [cellText(rows[dataIndex][across]), ...shown.map(i => `${columns[i].name}: ${cellText(rows[dataIndex][i])}`)].join('\n');
  return options;
}

export function chartView({ columns, rows, truncated }) {
  const numeric = [...columns.keys()].filter(i => isNumeric(columns[i].type));
  if (!numeric.length) return empty('Nothing to draw', 'A chart needs a column of numbers.');
  const choice = (options, value, onchange = draw) =>
    Object.assign(el('select', { onchange }, options.map(([key, name]) => el('option', { value: key }, name))), { value });
  const named = indexes => indexes.map(i => [i, columns[i].name]);
  const orderOf = i => naturalOrder(columns[i].type, rows.map(row => row[i]).filter(value => value !== null));
  const kind = choice([['bar', 'Bars'], ['line', 'Lines']], isTime(columns[0].type) ? 'line' : 'bar');
  const across = choice(named([...columns.keys()]), 0, chooseOrder);
  const up = choice([...named(numeric), ['all', 'All numbers']], numeric.at(-1));
  const order = choice([['sorted', 'Sorted'], ['rows', 'As the rows are']]);
  const notes = el('small');
  const canvas = el('div.canvas');

  function chooseOrder() {
    order.value = orderOf(across.value) ? 'sorted' : 'rows';
    draw();
  }

  function draw() {
    const x = Number(across.value);
    const compare = orderOf(x) ?? ((one, other) => asText(text(one), text(other)));
    const nullsLast = (one, other) => (one === null || other === null ? (one === null) - (other === null) : compare(one, other));
    const placed = order.value === 'sorted' ? rows.toSorted((one, other) => nullsLast(one[x], other[x])) : rows;
    const shown = up.value === 'all' ? numeric.filter(i => i !== x) : [Number(up.value)];
    fill(notes,
      truncated && `Only the first ${count(rows.length)} rows are drawn. `,
      new Set(rows.map(row => cellText(row[x]))).size < rows.length && `Values of ${columns[x].name} repeat. Each row is drawn, and none are added up.`);
    fill(canvas, chart('The result', optionsFor(columns, placed, x, shown, kind.value, order.value === 'sorted'), { height: '100%' }));
  }

  chooseOrder();
  return el('div.plot',
    el('div.choices', el('label', 'Show', up), el('label', 'by', across), el('label', 'as', kind), el('label', 'in order', order), notes),
    canvas);
}
