// A table's columns with their roles and statistics, its mappings and its summaries.
import { columnsOf } from './catalog.js';
import { badge, card, el, fill, list, part } from './dom.js';
import { age, bytes, count, plural } from './format.js';

function rolesOf(name, properties) {
  const place = property => (properties[property] ?? '').split(', ').indexOf(name) + 1;
  const isIndexed = prefix => Object.entries(properties).some(([key, value]) => key.startsWith(prefix) && value === name);
  return [
    place('Partition Columns') > 0 && badge('partition', 'cache'),
    place('SORT_COLUMNS') > 0 && badge(properties.SORT_ORDER === 'ZORDER' ? 'Z-order' : `sort ${place('SORT_COLUMNS')}`, 'lookup'),
    place('BUCKET_COLUMNS') > 0 && badge('bucket', 'spark'),
    isIndexed('INDEX.') && badge('index', 'lookup'),
    isIndexed('TEXT_INDEX.') && badge('text index', 'lookup'),
    (Object.keys(properties).some(key => `${key}.`.startsWith(`MAPPING.${name}.`)) || place('LEARNED_MAPPINGS') > 0)
      && badge('mapped', 'finding'),
  ];
}

function statisticsColumns(statistics) {
  const figure = (key, format = String) => ({ name }) => {
    const value = statistics.find(row => row.column_name === name)?.[key];
    return value == null ? null : format(value);
  };
  return [
    ['Distinct (estimate)', figure('distinct_values_count', count), 'number'],
    ['Nulls', figure('nulls_count', count), 'number'],
    ['Lowest', figure('low_value'), 'bound'],
    ['Highest', figure('high_value'), 'bound'],
  ];
}

/** It has headings only for what is known. */
export const columnList = (columns, properties, statistics) => list(columns, [
  ['Column', ({ name, comment }) => [el('strong', name), comment && el('small', comment)]],
  ['Type', ({ type }) => el('code', type)],
  ...(properties ? [['Role', ({ name }) => rolesOf(name, properties)]] : []),
  ...(statistics ? statisticsColumns(statistics) : []),
]);

export async function columnsView(table) {
  const [columns, properties] = await Promise.all([columnsOf(table.name), table.properties()]);
  const place = el('div', columnList(columns, properties));
  return [place, part(async () => {
    const statistics = await table.show('SHOW STATS FOR');
    const { analyzed_at: analyzedAt, stale_rows: newer } = statistics.at(-1);
    if (!analyzedAt) return el('p.footnote', 'No statistics have been taken yet.');
    fill(place, columnList(columns, properties, statistics));
    return el('p.footnote', `Statistics were taken ${age(analyzedAt)}.`, newer > 0 && ` They leave out ${plural(newer, 'newer row')}.`);
  })];
}

const mappingList = mappings => (mappings.length ? list(mappings, [
  ['Column', ({ column }) => el('strong', column)],
  ['Kind', ({ kind }) => kind],
  ['Expression', ({ expression }) => expression && el('code', expression)],
  ['Serves', ({ serves }) => serves],
  ['Partitions per value', ({ partitions_per_value: perValue }) => perValue, 'number'],
]) : el('small', 'None. A mapping lets a filter on another column than the partition column leave partitions out.'));

export async function mappingsView(table) {
  if (!(await table.properties())['Partition Columns']) return null;
  return card('Mappings', part(async () => mappingList(await table.show('SHOW MAPPINGS ON'))));
}

export async function summariesView(table) {
  const summaries = await table.show('SHOW MATERIALIZED VIEWS ON');
  return summaries.length ? list(summaries, [
    ['Summary', ({ name }) => el('strong', name)],
    ['Definition', ({ definition }) => el('code', definition)],
    ['Files summarized', summary => `${count(summary.summarized_files)} of ${count(summary.files)}`, 'number'],
    ['Size', summary => bytes(summary.bytes), 'number'],
  ]) : el('small', 'None. CREATE MATERIALIZED VIEW makes a summary, which reports on this table then use by themselves.');
}
