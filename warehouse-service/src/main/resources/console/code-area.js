// The text field of the editor, which is Ace, and the marks in it.

const { Range } = ace.require('ace/range');

export function codeArea(node, text, completer) {
  const editor = ace.edit(node, {
    mode: 'ace/mode/sql',
    newLineMode: 'unix',
    fontSize: 14,
    wrap: true,
    enableMultiselect: false,
    // Otherwise a click in selected text takes the focus away for a moment, and the next keys are lost.
    dragEnabled: false,
    showPrintMargin: false,
    highlightActiveLine: false,
    highlightSelectedWord: false,
    placeholder: 'Write SQL. Ctrl+Enter runs it, and Ctrl+Space completes.',
    enableBasicAutocompletion: [completer],
  });
  const { session } = editor;
  session.setValue(text);
  // Tab moves the focus, as everywhere else. Ctrl+] and Ctrl+[ indent.
  editor.commands.removeCommands(['indent', 'outdent']);
  // These need parts of Ace that are not served, or make a second cursor, which would leave the chosen statement unclear.
  editor.commands.removeCommands(['showSettingsMenu', 'openCommandPallete', 'gotoline', 'modeSelect', ...ace.require('ace/commands/multi_select_commands').defaultCommands]);
  editor.textInput.getElement().ariaLabel = 'SQL';
  new ResizeObserver(() => editor.resize()).observe(node);

  const pointOf = place => session.doc.indexToPosition(place);
  const marks = new Map();

  /** Gives these spans a class, and takes it from all others. */
  function mark(kind, spans) {
    marks.get(kind)?.forEach(id => session.removeMarker(id));
    marks.set(kind, spans.map(({ start, end }) => session.addMarker(Range.fromPoints(pointOf(start), pointOf(end)), kind, kind === 'has-run' ? 'fullLine' : 'text')));
  }

  function markFailure(place, message) {
    const word = /^[\p{L}\p{N}_]+|^./u.exec(editor.getValue().slice(place))?.[0] ?? '';
    mark('has-failed', [word ? { start: place, end: place + word.length } : { start: Math.max(0, place - 1), end: place }]);
    session.setAnnotations([{ ...pointOf(place), type: 'error', text: message }]);
    editor.scrollToLine(pointOf(place).row, true);
  }

  function clearMarks() {
    [...marks.keys()].forEach(kind => mark(kind, []));
    session.clearAnnotations();
  }

  // A mark knows nothing of later edits.
  editor.on('change', clearMarks);
  return {
    editor,
    mark,
    markFailure,
    clearMarks,
    /** The text, and the selection in it. */
    state() {
      const { start, end } = editor.getSelectionRange();
      return { text: editor.getValue(), from: session.doc.positionToIndex(start), to: session.doc.positionToIndex(end) };
    },
    goTo(place) {
      editor.selection.moveToPosition(pointOf(place));
      editor.renderer.scrollCursorIntoView();
      editor.focus();
    },
  };
}
