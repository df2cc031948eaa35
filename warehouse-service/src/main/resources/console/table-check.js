// A table's last check, and the button that checks it again.
import { recordsOf, select } from './api.js';
import { badge, el, fill, list } from './dom.js';
import { age, count, plural } from './format.js';
import { statementButton } from './statement-button.js';

function verdictOf({ problems, repaired, problems_left: left, rows_lost: lost }) {
  if (!problems) return [badge('sound', 'lookup'), ' No damaged or missing file.'];
  const found = ` ${plural(problems, 'damaged or missing file')}`;
  if (!repaired) return [badge('damaged', 'failed'), `${found}, not repaired.`];
  return [
    left ? badge('damaged', 'failed') : badge('repaired', 'finding'),
    `${found}, of which ${count(problems - left)} repaired.`,
    lost > 0 && ` The repair took out ${plural(lost, 'row')}.`,
  ];
}

async function lastCheckView(table) {
  const [check] = await select(
    'SELECT * FROM system.table_checks WHERE database_name = lower(?) AND table_name = lower(?)', ...table.name.split('.'));
  if (!check) return el('small', 'No check of this table is on record. A check reads all its files and compares them with their checksums.');
  return [
    el('p', verdictOf(check)),
    el('p.footnote', `Version ${check.version} was checked ${age(check.checked_at)}`, check.user && ` by ${check.user}`,
      `, at ${check.checked_at.slice(0, 19)} UTC.`),
  ];
}

function findingsView(table, { columns, rows, truncated, isLost }) {
  if (isLost) return el('p.footnote', 'The check has ended, but its list of files was lost when the server restarted.');
  if (!rows.length) return el('p.notice', 'This check found every file sound.');
  const findings = recordsOf({ columns, rows });
  return [
    list(findings, [
      ['File', ({ file }) => el('code', file)],
      ['Kind', ({ kind }) => kind],
      ['Problem', ({ problem }) => problem],
      ['What to do', ({ action }) => action],
      ['Rows at risk', finding => count(finding.rows_lost), 'number'],
    ]),
    el('p.footnote', truncated && `These are the first ${count(rows.length)}. `,
      'Put damaged data files back from a backup if you have one, and then run ', el('code', `CHECK TABLE ${table.quoted} REPAIR`), '.'),
  ];
}

export function checkCard(table) {
  const found = el('div', { role: 'status' });
  const lastCheck = table.part(() => lastCheckView(table));
  const button = statementButton('button', 'Check now', `CHECK TABLE ${table.quoted}`, {
    onDone(result) {
      fill(found, findingsView(table, result));
      lastCheck.reload();
    },
  });
  return el('section.card.check', el('div.title', el('h2', 'Last check'), button), lastCheck, found);
}
