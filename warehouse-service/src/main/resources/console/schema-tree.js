// The editor's browser of databases, tables and columns.
import { columnsOf, databases, forget, tablesIn } from './catalog.js';
import { typed } from './completion.js';
import { el, link, part } from './dom.js';

/** By name, whether a person has opened or closed a branch, so that a refresh leaves the tree as it was. */
const opened = new Map();

/** Its content is fetched when it is first opened. */
function branch(name, title, content, isOpenAtFirst = false) {
  const node = el('details', el('summary', title));
  node.addEventListener('toggle', () => node.append(part(content)), { once: true });
  node.addEventListener('toggle', () => opened.set(name, node.open));
  return Object.assign(node, { open: opened.get(name) ?? isOpenAtFirst });
}

/** `insert` is given the name of a column that is chosen. */
export function schemaTree(insert) {
  const columns = async table => (await columnsOf(table)).map(({ name, type }) =>
    el('button.column', { title: `Insert ${name}`, onclick: () => insert(typed(name)) }, el('span', name), el('small', type)));
  const tableBranch = (name, table) => branch(name, [el('span', table), link('tables', name, 'details')], () => columns(name));
  const tables = async database => {
    const names = await tablesIn(database);
    return names.length ? names.map(table => tableBranch(`${database}.${table}`, table)) : el('small', 'No tables that you may see');
  };
  return part(async () => {
    forget();
    return (await databases()).map((database, i, all) =>
      branch(database, el('strong', database), () => tables(database), all.length < 4 || database === 'default'));
  });
}
