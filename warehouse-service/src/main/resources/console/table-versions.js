// The versions that a table keeps, and the way back to one of them.
import { badge, card, el, fill, list } from './dom.js';
import { age, count, words } from './format.js';
import { notice } from './notice.js';
import { statementButton } from './statement-button.js';

const SHOWN_AT_FIRST = 5;
const SHOWN_MORE = 25;

const timeOf = version => `${version.committed_at.slice(0, 19)} UTC`;

function restoreButton(table, version, outcome) {
  const number = version.version;
  return statementButton('button', `Restore version ${number}`, `RESTORE TABLE ${table.quoted} TO VERSION AS OF ${number}`, {
    question: `Restore ${table.name} to version ${number}, of ${timeOf(version)}? `
      + 'This undoes every later change to its rows and its definition, and pauses its streams.',
    // A table that has been created anew has versions with the same numbers.
    async check() {
      const versions = await table.show('SHOW VERSIONS FOR TABLE');
      if (!versions.some(each => each.version === number && each.committed_at === version.committed_at)) {
        throw new Error('The table no longer has this version. Load the page again to see those that it has.');
      }
    },
    onDone() {
      outcome.say(`Restored version ${number}.`);
      table.changed();
    },
  });
}

async function versionsView(table, outcome) {
  const versions = await table.show('SHOW VERSIONS FOR TABLE');
  const place = el('div');
  const more = el('button.more', { type: 'button' });
  let shown = SHOWN_AT_FIRST;
  const show = () => {
    fill(place, list(versions.slice(0, shown), [
      ['Version', ({ version }) => el('strong', el('span.on-phone', 'Version'), version)],
      ['Committed', version => [timeOf(version), el('small', age(version.committed_at))]],
      ['Operation', ({ operation, user }) => [words(operation).toLowerCase(), user && el('small', `by ${user}`)]],
      ['Rows added', version => count(version.rows_added), 'number'],
      ['Rows removed', version => count(version.rows_removed), 'number'],
      ['', version => (version === versions[0] ? badge('current', 'lookup') : restoreButton(table, version, outcome)), 'controls'],
    ]));
    fill(more, `Show earlier versions (${count(versions.length - shown)} more)`).hidden = shown >= versions.length;
  };
  more.onclick = () => {
    const firstNew = shown;
    shown += SHOWN_MORE;
    show();
    place.querySelectorAll('tbody tr')[firstNew].querySelector('button')?.focus();
  };
  show();
  return [place, more];
}

export function versionsCard(table) {
  const outcome = notice();
  return card('Versions', outcome, table.part(() => versionsView(table, outcome)));
}
