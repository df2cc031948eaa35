// The SQL editor with its schema browser. It lives on while other pages are shown, and so does its statement.
import { call, json, submit } from './api.js';
import { allTables, columnsOf, databases, forget, tablesIn, typed } from './catalog.js';
import { bar, el, empty, failure, fill, later, link } from './dom.js';
import { resultView } from './result.js';

const ROWS_SHOWN = 1000;

/** Strings, quoted names and comments, inside which a semicolon ends nothing; or else any one character. */
const TOKEN = /'(?:\\[^]|[^'\\])*'?|"(?:\\[^]|[^"\\])*"?|`[^`]*`?|--.*|\/\*[^]*?(?:\*\/|$)|\S/g;

/** A download runs its statement again, which one such as BACKUP or PURGE must not be. */
const ONLY_READS = /^(\(|(select|with|values|table|from|show|desc|describe|explain)\b)/i;

let page;

export const editorPage = () => (page ??= workbench());

/** The statements of a text, each with its place. Comments around them are left out. */
function statementsOf(text) {
  const statements = [];
  let open = null;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === ';') {
      open = null;
    } else if (!token.startsWith('--') && !token.startsWith('/*')) {
      if (!open) statements.push(open = { start: index });
      open.end = index + token.length;
    }
  }
  return statements.map(({ start, end }) => ({ start, sql: text.slice(start, end) }));
}

/** Those that are selected, or else the one at the cursor. */
function chosenStatements(editor) {
  if (editor.getSelectedText()) return statementsOf(editor.getSelectedText()).map(({ sql }) => sql);
  const cursor = editor.session.doc.positionToIndex(editor.getCursorPosition());
  const all = statementsOf(editor.getValue());
  const chosen = all.findLast(({ start }) => start <= cursor) ?? all[0];
  return chosen ? [chosen.sql] : [];
}

async function namesFor(text) {
  const tables = await allTables();
  const words = new Set(text.toLowerCase().match(/\w+/g));
  const columns = await Promise.all(tables.filter(({ table }) => words.has(table)).map(({ name }) => columnsOf(name).catch(() => [])));
  return [
    ...columns.flat().map(({ name, type }) => ({ value: typed(name), meta: type, score: 3 })),
    ...tables.map(({ database, table }) => ({ value: typed(table), meta: `table in ${database}`, score: 2 })),
    ...(await databases()).map(name => ({ value: typed(name), meta: 'database', score: 1 })),
  ];
}

function newEditor(node) {
  const completer = {
    getCompletions: (editor, session, position, prefix, done) =>
      namesFor(editor.getValue()).then(names => done(null, names), () => done(null, [])),
  };
  return ace.edit(node, {
    mode: 'ace/mode/sql',
    fontSize: 14,
    wrap: true,
    showPrintMargin: false,
    highlightActiveLine: false,
    placeholder: 'Write SQL. Ctrl+Enter runs it, and Ctrl+Space completes.',
    enableBasicAutocompletion: [completer, ace.require('ace/ext/language_tools').keyWordCompleter],
  });
}

/** Its content is fetched when it is first opened. */
function branch(title, content, open = false) {
  const node = el('details', el('summary', title));
  node.addEventListener('toggle', () => node.append(later(content())), { once: true });
  return Object.assign(node, { open });
}

async function schemaTree(insert) {
  const columns = async table => (await columnsOf(table)).map(({ name, type }) =>
    el('button.column', { title: `Insert ${name}`, onclick: () => insert(typed(name)) }, el('span', name), el('small', type)));
  const tables = async database => {
    const names = await tablesIn(database);
    return names.length
      ? names.map(table => branch([el('span', table), link('tables', `${database}.${table}`, 'details')], () => columns(`${database}.${table}`)))
      : el('small', 'No tables');
  };
  return (await databases()).map((database, i, all) =>
    branch(el('strong', database), () => tables(database), all.length < 4 || database === 'default'));
}

function workbench() {
  const code = el('div.code');
  const editor = newEditor(code);
  const tree = el('div.tree');
  const progress = el('span.progress');
  const output = el('div.output', empty('No result yet', 'Run the statement at the cursor, or all that are selected.'));
  const runButton = el('button.primary', { onclick: () => run(), title: 'Ctrl+Enter' }, 'Run');
  const explainButton = el('button', { onclick: () => run('EXPLAIN ') }, 'Explain');
  const cancelButton = el('button', { onclick: () => running.abort(), disabled: true }, 'Cancel');
  let session = null;
  let running = null;

  function refreshTree() {
    forget();
    fill(tree, later(schemaTree(name => {
      editor.insert(name);
      editor.focus();
    })));
  }

  function setRunning(controller) {
    running = controller;
    runButton.disabled = explainButton.disabled = Boolean(running);
    cancelButton.disabled = !running;
    output.ariaBusy = String(Boolean(running));
    fill(progress);
  }

  async function run(prefix = '') {
    if (running) return;
    setRunning(new AbortController());
    try {
      session ??= (await json('POST', 'api/v1/sessions')).id;
      for (const sql of chosenStatements(editor)) {
        const request = { sql: prefix + sql, session };
        const result = await submit(request, ROWS_SHOWN, running.signal, status =>
          fill(progress, bar(status.progress), status.state === 'QUEUED' ? 'Waiting for a place' : 'Running'));
        const fetchAs = format => call('POST', `api/v1/sql?format=${format}`, request, 'console');
        fill(output, resultView(result, ONLY_READS.test(request.sql) ? fetchAs : null));
        if (/^(create|alter|drop)\b/i.test(request.sql)) refreshTree();
        if (running.signal.aborted) break;
      }
    } catch (error) {
      if (error.code === 'SESSION_NOT_FOUND') session = null;
      fill(output, el('div.padded', failure(error), error.id && link('history', error.id, 'Details')));
    } finally {
      setRunning(null);
    }
  }

  editor.commands.addCommand({ name: 'run', bindKey: { win: 'Ctrl-Enter', mac: 'Cmd-Enter' }, exec: () => run() });
  new ResizeObserver(() => editor.resize()).observe(code);
  refreshTree();
  return el('div.workbench',
    el('aside', el('div.title', el('h2', 'Schema'), el('button.plain', { onclick: refreshTree }, 'Refresh')), tree),
    el('div.desk', code, el('div.toolbar', runButton, explainButton, cancelButton, progress), output));
}
