// The names that the schema browser, completion and the list of tables share.
import { identifier, select, tableName } from './api.js';

const answers = new Map();

function remembered(sql) {
  if (!answers.has(sql)) {
    answers.set(sql, select(sql));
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

/** A name as one would type it. */
export const typed = name => (/^[A-Za-z_]\w*$/.test(name) ? name : identifier(name));
