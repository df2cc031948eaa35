// The SQL editor with its schema browser. It lives on while other pages are shown, and so does its statement.
import { chosenIn, linesOf, statementsIn } from './choice.js';
import { codeArea } from './code-area.js';
import { completer } from './completion.js';
import { connection } from './connection.js';
import { el, empty, fill, keepingFocus } from './dom.js';
import { savedDraft, saveDraft } from './draft.js';
import { plural } from './format.js';
import { runChosen } from './run.js';
import { schemaTree } from './schema-tree.js';
import { context } from './session.js';

const TYPING_PAUSE_MS = 80;

let page;

export function editorPage() {
  if (page) page.refresh();
  return (page ??= workbench());
}

/** Marks and names what Run would take, as the text and the cursor change. `renew()` asks the server afresh. */
function choiceView(code) {
  const view = el('span.choice');
  let last = null;
  let timer;
  let turn = 0;
  const find = (...span) => {
    if (!last?.span.every((value, i) => value === span[i])) last = { span, statements: statementsIn(...span) };
    return last.statements;
  };
  async function update(mine) {
    const state = code.state();
    const chosen = await chosenIn(state, find).catch(() => { last = null; });
    if (mine !== turn || !chosen) return;
    code.mark('will-run', chosen);
    const what = chosen.length > 1 ? `${plural(chosen.length, 'statement')} on ` : '';
    fill(view,
      chosen.length ? `Runs ${what}${linesOf(state.text, chosen[0].start, chosen.at(-1).end)}` : 'No statement chosen',
      ` · in ${context.database}`, context.dialect !== 'spark' && ` · as ${context.dialect}`);
  }
  const schedule = () => {
    clearTimeout(timer);
    code.mark('will-run', []);
    fill(view);
    timer = setTimeout(update, TYPING_PAUSE_MS, ++turn);
  };
  const renew = () => {
    last = null;
    schedule();
  };
  code.editor.on('change', schedule);
  code.editor.on('changeSelection', schedule);
  connection.addEventListener('back', renew);
  schedule();
  return Object.assign(view, { renew });
}

function workbench() {
  const field = el('div.code');
  const code = codeArea(field, savedDraft(), completer);
  const tree = schemaTree(name => {
    code.editor.insert(name);
    code.editor.focus();
  });
  const choice = choiceView(code);
  const progress = el('span.progress');
  const unsaved = el('div.warning', { hidden: true }, 'The browser cannot keep this text. A reload would lose it.');
  const output = el('div.output', empty('No result yet', 'Run the statement at the cursor, or all that are selected.'));
  const runButton = el('button.primary', { onclick: () => run(false), title: 'Ctrl+Enter' }, 'Run');
  const explainButton = el('button', { onclick: () => run(true) }, 'Explain');
  const cancelButton = el('button', { onclick: () => running.abort(), disabled: true }, 'Cancel');
  const schemaButton = el('button.on-phone', {
    ariaExpanded: 'false',
    onclick: () => { schemaButton.ariaExpanded = String(node.classList.toggle('with-schema')); },
  }, 'Schema');
  let running = null;

  function setRunning(controller) {
    running = controller;
    [runButton, explainButton].forEach(button => keepingFocus(button, Boolean(running)));
    cancelButton.disabled = !running;
    choice.hidden = Boolean(running);
    output.ariaBusy = String(Boolean(running));
    fill(progress);
  }

  function refresh() {
    tree.reload();
    choice.renew();
  }

  async function run(isExplained) {
    if (running) return;
    setRunning(new AbortController());
    const mayChangeNames = /\b(create|alter|drop|undrop|restore)\b/i.test(code.state().text);
    try {
      await runChosen({ code, output, progress }, isExplained, running.signal);
    } finally {
      setRunning(null);
      choice.renew();
      if (mayChangeNames) tree.reload();
    }
  }

  code.editor.on('change', () => { unsaved.hidden = saveDraft(code.editor.getValue()); });
  code.editor.commands.addCommand({ name: 'run', bindKey: { win: 'Ctrl-Enter', mac: 'Cmd-Enter|Ctrl-Enter' }, exec: () => run(false) });
  // The desk comes first, so that the keyboard reaches it without passing every table.
  const node = el('div.workbench',
    el('div.desk', field, unsaved, el('div.toolbar', runButton, explainButton, cancelButton, schemaButton, choice, progress), output),
    el('aside', el('div.title', el('h2', 'Schema'), el('button.plain', { onclick: tree.reload }, 'Refresh')), el('div.tree', tree)));
  return Object.assign(node, { refresh });
}
