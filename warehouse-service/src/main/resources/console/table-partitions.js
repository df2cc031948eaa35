// How a table's rows are spread over its partitions, at each of its levels.
import { select } from './api.js';
import { chart, overCategories } from './charts.js';
import { card, el, list, part } from './dom.js';
import { bytes, count, plural } from './format.js';

const LISTED = 8;

const largestOf = (sizes, title) => list(sizes.toSorted((one, other) => other.bytes - one.bytes).slice(0, LISTED), [
  [title, ({ partition }) => el('code', partition)],
  ['Files', ({ files }) => count(files), 'number'],
  ['Rows', ({ rows }) => count(rows), 'number'],
  ['Size', partition => bytes(partition.bytes), 'number'],
]);

function sizesView(sizes, label) {
  if (!sizes.length) return el('small', 'None yet. Partitions are made as rows arrive.');
  const options = overCategories(sizes.map(({ partition }) => partition),
    [{ type: 'bar', name: 'Size', data: sizes.map(partition => partition.bytes) }], bytes);
  // Beside the bars there is room only for a partition's first value.
  options.xAxis.axisLabel.formatter = name => name.replace(/ <= .*/s, '').replace(/^[^=<]*(= ?|(?=<))/, '');
  return el('div.halves', chart(label, options, { height: `${Math.max(160, 36 * Math.min(LISTED, sizes.length))}px` }),
    largestOf(sizes, 'Largest'));
}

const levelView = (table, column, level) => part(async () => {
  const listed = await select(`SHOW PARTITIONS ${table.quoted} LEVEL ${level}`);
  const sizes = listed.map(size => ({ ...size, partition: size.partition.replace(/^\d+, /, '') }));
  return [
    el('h3', `Level ${level}: ${plural(sizes.length, 'partition')} by `, el('code', column)),
    sizesView(sizes, `Partitions of level ${level} by size`),
  ];
});

export async function partitionsView(table) {
  const columns = (await table.properties())['Partition Columns'].split(', ').filter(Boolean);
  if (!columns.length) return null;
  const sizes = await table.show('SHOW PARTITION SIZES ON');
  const filled = sizes.filter(({ files }) => files > 0);
  return card(`Partitions (${count(sizes.length)})`, columns.length === 1 ? sizesView(sizes, 'Partitions by size') : [
    columns.map((column, i) => levelView(table, column, i + 1)),
    filled.length > 0 && [el('h3', 'Both levels'), largestOf(filled, 'Largest pairs')],
  ]);
}
