// The list of tables, and one table: its partitions, layout, mappings, statistics, advice and lineage.
import { adviceView } from './advice.js';
import { select, tableName } from './api.js';
import { allTables, columnsOf, forget } from './catalog.js';
import { chart, overCategories } from './charts.js';
import { badge, bar, card, el, empty, figures, heading, later, link, list } from './dom.js';
import { age, bytes, count } from './format.js';
import { lineageView } from './lineage.js';

const PARTITIONS_LISTED = 8;
const TABLES_MEASURED = 200;

const sum = (rows, figure) => rows.reduce((total, row) => total + row[figure], 0);

/** Null for a view, a table of another format, or one whose files the caller may not know of. */
const sizesOf = name => select(`SHOW PARTITION SIZES ON ${tableName(name)}`).catch(() => null);

export async function tablesPage() {
  forget();
  const tables = await allTables();
  await Promise.all(tables.slice(0, TABLES_MEASURED).map(async table => { table.sizes = await sizesOf(table.name); }));
  const largest = Math.max(1, ...tables.map(({ sizes }) => sum(sizes ?? [], 'bytes')));
  const measured = figure => ({ sizes }) => sizes && figure(sizes);
  return [heading('Tables', 'Tables and views that you may see.'), card(null, tables.length ? list(tables, [
    ['Table', ({ name, table }) => link('tables', name, el('strong', table))],
    ['Database', ({ database }) => database],
    ['Partitions', measured(sizes => (sizes[0]?.id === null ? '–' : count(sizes.length))), 'number'],
    ['Files', measured(sizes => count(sum(sizes, 'files'))), 'number'],
    ['Rows', measured(sizes => count(sum(sizes, 'rows'))), 'number'],
    ['Size', measured(sizes => bytes(sum(sizes, 'bytes'))), 'number'],
    ['', measured(sizes => bar(sum(sizes, 'bytes') / largest)), 'timeline'],
  ]) : empty('No tables yet', 'Create one in the editor, or with carbide load.'))];
}

function partitionsView(sizes) {
  const options = overCategories(sizes.map(({ partition }) => partition),
    [{ type: 'bar', name: 'Size', data: sizes.map(partition => partition.bytes) }], bytes);
  // Beside the bars there is room only for a partition's first value.
  options.xAxis.axisLabel.formatter = name => name.replace(/ <= .*/s, '').replace(/^[^=<]*(= ?|(?=<))/, '');
  return el('div.halves', chart('Partitions by size', options, { height: '300px' }),
    list(sizes.toSorted((one, other) => other.bytes - one.bytes).slice(0, PARTITIONS_LISTED), [
      ['Largest', ({ partition }) => el('code', partition)],
      ['Files', ({ files }) => count(files), 'number'],
      ['Rows', ({ rows }) => count(rows), 'number'],
      ['Size', partition => bytes(partition.bytes), 'number'],
    ]));
}

function statisticsAge(table) {
  if (!table) return '–';
  if (!table.analyzed_at) return 'none yet';
  return [age(table.analyzed_at), table.stale_rows > 0 && el('small', `${count(table.stale_rows)} newer rows`)];
}

function columnList(columns, properties, statistics) {
  const place = (property, name) => (properties[property] ?? '').split(', ').indexOf(name) + 1;
  const figure = (key, format = String) => ({ name }) => {
    const value = statistics.find(row => row.column_name === name)?.[key];
    return value == null ? '' : format(value);
  };
  return list(columns, [
    ['Column', ({ name, comment }) => [el('strong', name), comment && el('small', comment)]],
    ['Type', ({ type }) => el('code', type)],
    ['Role', ({ name }) => [
      place('Partition Columns', name) > 0 && badge('partition', 'cache'),
      place('SORT_COLUMNS', name) > 0 && badge(properties.SORT_ORDER === 'ZORDER' ? 'Z-order' : `sort ${place('SORT_COLUMNS', name)}`, 'lookup'),
      place('BUCKET_COLUMNS', name) > 0 && badge('bucket', 'spark'),
      Object.entries(properties).some(([key, value]) => key.startsWith('INDEX.') && value === name) && badge('index', 'lookup'),
      (Object.keys(properties).some(key => `${key}.`.startsWith(`MAPPING.${name}.`)) || place('LEARNED_MAPPINGS', name) > 0)
        && badge('mapped', 'finding'),
    ]],
    ['Distinct', figure('distinct_values_count', count), 'number'],
    ['Nulls', figure('nulls_count', count), 'number'],
    ['Lowest', figure('low_value'), 'number'],
    ['Highest', figure('high_value'), 'number'],
  ]);
}

const mappingList = mappings => (mappings.length ? list(mappings, [
  ['Column', ({ column }) => el('strong', column)],
  ['Kind', ({ kind }) => kind],
  ['Expression', ({ expression }) => el('code', expression)],
  ['Serves', ({ serves }) => serves],
  ['Partitions per value', ({ partitions_per_value: perValue }) => perValue, 'number'],
]) : el('small', 'None. Only filters on the partition column leave partitions out.'));

export async function tablePage(name) {
  forget();
  const show = statement => select(`${statement} ${tableName(name)}`).catch(() => []);
  const [columns, sizes, details, statistics, mappings] = await Promise.all([
    columnsOf(name), sizesOf(name), show('DESCRIBE EXTENDED'), show('SHOW STATS FOR'), show('SHOW MAPPINGS ON')]);
  const properties = Object.fromEntries(details.slice(columns.length).map(row => [row.col_name, row.data_type]));
  const isPartitioned = sizes && sizes[0]?.id !== null;
  return [
    heading(name, properties.comment),
    sizes && figures({
      Rows: count(sum(sizes, 'rows')),
      Size: bytes(sum(sizes, 'bytes')),
      Files: count(sum(sizes, 'files')),
      [properties.SORT_ORDER === 'ZORDER' ? 'Z-order' : 'Sort columns']: properties.SORT_COLUMNS ?? '–',
      Buckets: properties.BUCKET_NUMBER ? `${properties.BUCKET_NUMBER} by ${properties.BUCKET_COLUMNS}` : '–',
      Statistics: statisticsAge(statistics.at(-1)),
    }),
    sizes && later(show('SHOW ADVICE FOR TABLE').then(proposals => proposals.map(advice => adviceView(advice)))),
    isPartitioned && card(`Partitions (${count(sizes.length)})`, partitionsView(sizes)),
    card('Columns', columnList(columns, properties, statistics)),
    isPartitioned && card('Mappings', mappingList(mappings)),
    card('Lineage', later(lineageView(name))),
  ];
}
