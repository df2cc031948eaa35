// What Ctrl+Space offers. Each name is written so that it runs in the session's database and dialect.
import { allTables, columnsOf, databases, functions } from './catalog.js';
import { context } from './session.js';

/** A name that is one of these needs quotes, in one dialect at least. */
const RESERVED = `ALL ALTER AND AS BETWEEN BY CASE CAST CONSTRAINT CREATE CROSS CUBE DELETE DESCRIBE DISTINCT DROP ELSE END ESCAPE
  EXCEPT EXECUTE EXISTS EXTRACT FALSE FOR FROM FULL GROUP GROUPING HAVING IN INNER INSERT INTERSECT INTO IS JOIN LEFT LIKE
  NATURAL NOT NULL ON OR ORDER OUTER PREPARE RECURSIVE RIGHT ROLLUP SELECT SKIP TABLE THEN TRIM TRUE UNION UNNEST USING VALUES
  WHEN WHERE WITH`.split(/\s+/);

const KEYWORDS = [...RESERVED, ...`ADVICE ANALYZE ASC BIGINT BOOLEAN CHECK COLUMNS COMPACT COMPUTE COPY DATABASE DATABASES DATE
  DECIMAL DESC DOUBLE EXPLAIN GRANT INDEX INT INTERVAL LIMIT MAPPING MATCHED MATERIALIZED MERGE OVER OVERWRITE PARTITION
  PARTITIONED PARTITIONS RESTORE REVOKE SET SHOW STATISTICS STREAM STREAMS STRING TABLES TBLPROPERTIES TIMESTAMP TRUNCATE UNDROP
  UPDATE USE VERSION VERSIONS VIEW`.split(/\s+/)];

/** A name as one would type it. */
export function typed(name) {
  if (/^[A-Za-z_]\w*$/.test(name) && !RESERVED.includes(name.toUpperCase())) return name;
  const quote = context.dialect === 'spark' ? '`' : '"';
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

const tableOffer = (qualifier, { database, table }) => {
  const value = [qualifier, context.database].includes(database) ? typed(table) : `${typed(database)}.${typed(table)}`;
  return { caption: table, value, meta: `table in ${database}`, score: database === context.database ? 4 : 3 };
};

/** A part that cannot be read offers nothing, and leaves the others. */
const orNone = promise => promise.catch(() => []);

/** `qualifier` is the name before a dot at the cursor, which may be a database, a table or an alias. */
async function offers(text, qualifier) {
  const [tables, allDatabases, allFunctions] = await Promise.all([allTables(), databases(), functions(context.dialect)].map(orNone));
  if (allDatabases.includes(qualifier) && tables.some(({ database }) => database === qualifier)) {
    return tables.filter(({ database }) => database === qualifier).map(table => tableOffer(qualifier, table));
  }
  const words = new Set(text.toLowerCase().match(/\w+/g));
  const named = tables.filter(({ database, table }) => words.has(table) && (database === context.database || words.has(database)));
  const columns = (await Promise.all(named.map(({ name }) => orNone(columnsOf(name))))).flat()
    .map(({ name, type }) => ({ caption: name, value: typed(name), meta: type, score: 5 }));
  return qualifier ? columns : [
    ...columns,
    ...tables.map(table => tableOffer(null, table)),
    ...allDatabases.map(name => ({ caption: name, value: typed(name), meta: 'database', score: 2 })),
    ...KEYWORDS.map(value => ({ value, meta: 'keyword', score: 1 })),
    ...allFunctions.map(value => ({ value, meta: 'function', score: 0 })),
  ];
}

export const completer = {
  getCompletions(editor, session, { row, column }, prefix, done) {
    const qualifier = /(\w+)[`"]?\.$/.exec(session.getLine(row).slice(0, column - prefix.length))?.[1].toLowerCase();
    offers(editor.getValue(), qualifier).then(all => done(null, all));
  },
};
