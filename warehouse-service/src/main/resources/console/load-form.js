// What a load is to do: its files, its table and its options.
import { allTables, forget } from './catalog.js';
import { el, fill } from './dom.js';
import { bytes } from './format.js';

/** Each option has the name of its parameter, which the server's messages write with two dashes. */
const GROUPS = [
  { title: 'Layout of the file', options: [
    { name: 'delimiter', label: 'Delimiter', hint: 'Found by itself. For example ; or tab' },
    { name: 'encoding', label: 'Encoding', hint: 'UTF-8, or for example windows-1252' },
    { name: 'quote', label: 'Quote', hint: '", another character, or none' },
    { name: 'escape', label: 'Escape', hint: 'For example \\' },
    { name: 'columns', label: 'Names of the fields', hint: 'If there is no header: id, name, -, price' },
    { name: 'skip-lines', label: 'Lines above the header' },
    { name: 'skip-footer', label: 'Lines below the last row' },
  ] },
  { title: 'Values', options: [
    { name: 'null', label: 'Texts that mean NULL', hint: 'One on each line, for example NA', isRepeatable: true },
    { name: 'date-format', label: 'Date format', hint: 'For example dd/MM/yyyy' },
    { name: 'timestamp-format', label: 'Timestamp format', hint: 'For example yyyyMMddHHmmss' },
    { name: 'decimal-mark', label: 'Decimal mark', choices: ['point', 'comma'] },
    { name: 'timezone', label: 'Time zone', hint: 'For example Asia/Shanghai' },
    { name: 'repeated-time', label: 'A time that happens twice', choices: ['earlier', 'later'] },
    { name: 'keep-spaces', label: 'Keep spaces around text', isFlag: true },
  ] },
  { title: 'Design of the new table', target: 'new', options: [
    { name: 'types', label: 'Types', hint: 'For example zip STRING, seats INT' },
    { name: 'sort-columns', label: 'Sort columns', hint: 'Those that lookups filter on' },
    { name: 'partition-by', label: 'Partition column' },
    { name: 'partition-interval', label: 'Partition interval', hint: 'For example 1 month' },
  ] },
  { title: 'Fields that the table lacks', target: 'existing', options: [
    { name: 'ignore-extra', label: 'Leave them out', isFlag: true },
    { name: 'add-columns', label: 'Add them as columns', isFlag: true },
  ] },
];

function controlOf({ name, hint = '', choices, isFlag, isRepeatable }) {
  if (isFlag) return el('input', { name, type: 'checkbox' });
  if (choices) return el('select', { name }, el('option', { value: '' }, 'Not set'), choices.map(choice => el('option', choice)));
  const text = { name, placeholder: hint, autocomplete: 'off', autocapitalize: 'none', spellcheck: false };
  return isRepeatable ? el('textarea', { ...text, rows: 2 }) : el('input', text);
}

function valuesOf({ control, isFlag, isRepeatable }) {
  if (isFlag) return control.checked ? ['true'] : [];
  return (isRepeatable ? control.value.split('\n') : [control.value]).filter(Boolean);
}

function groupOf({ title, target, options }) {
  const fields = options.map(option => ({ ...option, control: controlOf(option) }));
  const tally = el('small');
  const node = el('details', { name: 'load-options' }, el('summary', title, tally), fields.map(({ name, label, control, isFlag }) =>
    el(isFlag ? 'label.flag' : 'label.field', isFlag && control, el('span', label, el('code', `--${name}`)), !isFlag && control)));
  node.oninput = () => {
    const set = fields.filter(field => valuesOf(field).length).length;
    fill(tally, set > 0 && `${set} set`);
  };
  return { node, target, fields };
}

const suggestedName = file => file.name.toLowerCase().replace(/\..*/s, '').replace(/[^a-z0-9]+/g, '_').replace(/^_|_$/g, '');

/** `onChange` is told of each change to the files, the table or an option. */
export function loadForm(onChange) {
  let files = [];
  let suggestion = '';
  const groups = GROUPS.map(groupOf);
  const picker = el('input', { type: 'file', name: 'files', multiple: true });
  const chosen = el('span');
  const names = el('datalist', { id: 'table-names' });
  const table = el('input', { name: 'table', autocomplete: 'off', autocapitalize: 'none', spellcheck: false, placeholder: 'name, or database.name' });
  const radio = value => el('input', { type: 'radio', name: 'target', value, checked: value === 'new' });
  const [toNew, toExisting] = [radio('new'), radio('existing')];
  const activeFields = () => groups.filter(group => !group.node.hidden).flatMap(group => group.fields);

  function showTarget() {
    groups.forEach(group => { group.node.hidden = group.target === (toNew.checked ? 'existing' : 'new'); });
    table.setAttribute('list', toNew.checked ? '' : names.id);
  }

  function setFiles(next) {
    files = [...next];
    // So that the same file can be chosen again after it has been corrected.
    picker.value = '';
    fill(chosen, files.length
      ? [files.map(file => el('strong', file.name, el('small', bytes(file.size)))), el('small', 'Choose or drop others')]
      : [el('strong', 'Choose files'), el('small', 'or drop them here')]);
  }

  function choose(next) {
    if (!next.length) return;
    setFiles(next);
    if (toNew.checked && [suggestion, ''].includes(table.value)) table.value = suggestion = suggestedName(files[0]);
    onChange();
  }

  const node = el('fieldset',
    el('label.drop', { ondragover: event => event.preventDefault(), ondrop(event) {
      event.preventDefault();
      if (!node.disabled) choose(event.dataTransfer.files);
    } }, picker, chosen),
    el('div.targets', { role: 'radiogroup', ariaLabel: 'Load into' },
      el('label.flag', toNew, 'A new table'), el('label.flag', toExisting, 'An existing table')),
    el('label.field', el('span', 'Table'), table, names),
    groups.map(group => group.node));
  node.oninput = ({ target }) => {
    if (target === picker) return;
    showTarget();
    onChange();
  };
  picker.onchange = () => choose(picker.files);
  // These are only suggestions, and the preview tells whether a name is right.
  table.onfocus = () => {
    forget();
    allTables().then(tables => fill(names, tables.map(each => el('option', each.name))), () => {});
  };
  showTarget();
  setFiles([]);

  return {
    node,
    clearFiles: () => setFiles([]),
    /** Null until there are files and a table. */
    request: () => (files.length && table.value.trim() ? {
      files,
      creates: toNew.checked,
      parameters: [
        ['table', table.value.trim()],
        ...(toNew.checked ? [['create', 'true'], ['must-create', 'true']] : []),
        ...activeFields().flatMap(field => valuesOf(field).map(value => [field.name, value])),
      ],
    } : null),
    /** A button for each option that the messages name, which leads to its field. */
    shortcutsFor(messages) {
      const named = new Set(messages.flatMap(message => message.match(/(?<=--)[a-z-]+/g) ?? []));
      return activeFields().filter(({ name }) => named.has(name)).map(({ label, control }) => el('button', { type: 'button', onclick() {
        control.closest('details').open = true;
        control.focus();
      } }, `${label}…`));
    },
  };
}
