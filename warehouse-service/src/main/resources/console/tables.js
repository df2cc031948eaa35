// The list of tables and views, with the figures of all of them from one query.
import { identifier, select } from './api.js';
import { allTables, forget } from './catalog.js';
import { badge, bar, card, el, empty, fill, heading, link, list, part } from './dom.js';
import { bytes, count } from './format.js';

const byName = (rows, nameOf) => new Map(rows.map(row => [nameOf(row), row]));

async function figuresOf(tables) {
  const databases = [...new Set(tables.map(({ database }) => database))];
  const [sizes, ...views] = await Promise.all([
    select('SELECT database_name, table_name, partitions, files, rows, bytes FROM system.table_sizes WHERE dropped_at IS NULL'),
    ...databases.map(database => select(`SHOW VIEWS IN ${identifier(database)}`)),
  ]);
  return {
    sizes: byName(sizes, size => `${size.database_name}.${size.table_name}`),
    views: byName(views.flat(), view => `${view.namespace}.${view.viewName}`),
    largest: sizes.reduce((most, size) => Math.max(most, size.bytes), 1),
  };
}

function figureColumns({ sizes, largest }) {
  const measured = figure => ({ name }) => sizes.has(name) && figure(sizes.get(name));
  return [
    ['Partitions', measured(({ partitions }) => (partitions === null ? '–' : count(partitions))), 'number'],
    ['Files', measured(({ files }) => count(files)), 'number'],
    ['Rows', measured(({ rows }) => count(rows)), 'number'],
    ['Size', measured(size => bytes(size.bytes)), 'number'],
    ['', measured(size => bar(size.bytes / largest)), 'timeline'],
  ];
}

function remarkOn(name, { sizes, views }) {
  if (views.has(name)) return badge('view');
  return !sizes.has(name) && el('small', 'No figures: it has another format, or you may not read all of it');
}

/** @param known the figures, once they have been read */
const tableList = (tables, known) => list(tables, [
  ['Table', ({ name, table }) => el('div.named', link('tables', name, el('strong', table)), known && remarkOn(name, known))],
  ['Database', ({ database }) => database],
  ...(known ? figureColumns(known) : []),
]);

export async function tablesPage() {
  forget();
  const tables = await allTables();
  const title = (...tools) => heading('Tables', 'Tables and views that you may see.', tools);
  if (!tables.length) {
    return [title(), card(null, empty('No tables that you may see',
      ['Create one in the editor, or ', el('a', { href: '#/load' }, 'load a file'), '.']))];
  }
  const place = el('div');
  const search = el('input', { type: 'search', name: 'table-filter', placeholder: 'Filter by name', ariaLabel: 'Filter by name' });
  let known;
  const show = () => {
    const matching = tables.filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase()));
    fill(place, matching.length ? tableList(matching, known) : empty('No name matches'));
  };
  search.oninput = show;
  show();
  // The names stay if the figures cannot be read.
  const figures = part(async () => {
    known = await figuresOf(tables);
    const focused = place.contains(document.activeElement) && document.activeElement.name;
    show();
    if (focused) place.querySelector(`[name="${CSS.escape(focused)}"]`).focus({ preventScroll: true });
  });
  return [title(search), card(null, figures, place)];
}
