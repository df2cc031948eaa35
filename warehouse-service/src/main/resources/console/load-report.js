// What a load would do, and what it did.
import { card, el, link, list, save } from './dom.js';
import { count, isNumeric, plural } from './format.js';

const valueOf = value => value ?? el('span.null', 'NULL');

function rejectsButton({ rejects }) {
  const onclick = () => save(new Blob([rejects]), rejects.startsWith('{') ? 'rejects.jsonl' : 'rejects.csv');
  return Boolean(rejects) && el('button', { type: 'button', onclick }, 'Download the refused rows');
}

const warningList = warnings => warnings.map(warning => el('p.reason', warning));

function rowsView({ columns, rows }) {
  const classOf = column => ({ className: isNumeric(column.type.toLowerCase()) ? 'number' : '' });
  return el('div.sample', { tabIndex: 0, role: 'group', ariaLabel: 'Columns and first rows' }, el('table.grid',
    el('thead', el('tr', columns.map(column => el('th', classOf(column), column.name, el('small', column.type))))),
    el('tbody', rows.map(row => el('tr', row.map((value, i) => el('td', classOf(columns[i]), valueOf(value))))))));
}

function refusedCard(report, shortcutsFor) {
  const { badRows } = report.preview;
  return el('section.card.refused',
    el('div.title', el('h2', `Refused rows (${count(report.badRows)})`), rejectsButton(report)),
    shortcutsFor(badRows.map(({ reason }) => reason)),
    el('div.sample', { tabIndex: 0, role: 'group', ariaLabel: 'Refused rows' }, list(badRows, [
      ['Line', ({ file, line }) => [el('span.on-phone', 'Line'), count(line), report.files > 1 && el('small', file)]],
      ['Reason', ({ reason, values }) => [reason, el('small', el('code', values.map(value => value ?? '').join(' │ ')))], 'prose'],
    ])),
    badRows.length < report.badRows && el('p.footnote', `These are the first ${badRows.length}. The download has them all, ready to be corrected and loaded.`));
}

/** `shortcutsFor` gives the buttons that lead to the options which some messages name. */
export const previewCards = (report, shortcutsFor) => [
  report.warnings.length > 0 && card('Warnings', warningList(report.warnings), shortcutsFor(report.warnings)),
  report.badRows > 0 && refusedCard(report, shortcutsFor),
  card('Columns and first rows', rowsView(report.preview),
    report.addedColumns.length > 0 && el('p.footnote', `New columns: ${report.addedColumns.join(', ')}`)),
  report.ddl && card('The table that will be created', el('pre', report.ddl)),
];

export const loadedView = report => [
  el('h2', `Loaded ${plural(report.rows, 'row')} into `, link('tables', report.table)),
  report.badRows > 0 && el('p', `${plural(report.badRows, 'refused row')} left out.`),
  warningList(report.warnings),
  el('div.tools', rejectsButton(report)),
];
