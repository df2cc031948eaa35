// The names that the schema browser, completion and the list of tables share.
import { identifier, json, select, tableName } from './api.js';

const answers = new Map();

function remembered(sql, ask = select) {
  if (!answers.has(sql)) {
    answers.set(sql, ask(sql));
    answers.get(sql).catch(() => answers.delete(sql));
  }
  return answers.get(sql);
}

export const forget = () => answers.clear();

export const databases = async () => (await remembered('SHOW DATABASES')).map(row => Object.values(row)[0]);

export const tablesIn = async database =>
  (await remembered(`SHOW TABLES IN ${identifier(database)}`)).map(row => row.tableName);

export async function allTables() {
  const tables = await Promise.all((await databases()).map(async database =>
    (await tablesIn(database)).map(table => ({ database, table, name: `${database}.${table}` }))));
  return tables.flat();
}

export async function columnsOf(table) {
  const rows = await remembered(`DESCRIBE ${tableName(table)}`);
  const end = rows.findIndex(row => /^(#|$)/.test(row.col_name) && !row.data_type);
  return rows.slice(0, end < 0 ? undefined : end).map(row => ({ name: row.col_name, type: row.data_type, comment: row.comment }));
}

/** Without the operators, which are listed as functions too. */
export const functions = dialect => remembered(`SHOW FUNCTIONS -- ${dialect}`, async sql => {
  const { rows } = await json('POST', 'api/v1/sql', { sql, settings: { 'carbide.dialect': dialect } });
  return [...new Set(rows.map(([name]) => name))].filter(name => /^\w+$/.test(name));
});
