// Proposals for tables, each with a button that applies it.
import { select } from './api.js';
import { badge, card, el, empty, heading, link, part } from './dom.js';
import { words } from './format.js';
import { statementButton } from './statement-button.js';

export function adviceView(advice, onApplied) {
  const question = `Run this now? Other writes to the table wait until it ends.\n\n${advice.sql}`;
  return el('section.card.advice',
    el('div.title', el('h2', advice.proposal), badge(words(advice.kind), 'finding')),
    el('p', link('tables', advice.table_name), ` · ${advice.evidence}`),
    el('div.apply', el('pre', advice.sql), statementButton('button.primary', 'Apply', advice.sql, { question, onDone: onApplied })));
}

export function advicePage() {
  const applied = el('div', { role: 'status' });
  // One change to a table can outdate its other proposals.
  const noteApplied = advice => {
    applied.append(el('p.done', el('strong', 'Applied'), ' to ', link('tables', advice.table_name), `: ${advice.proposal}`));
    proposals.reload();
  };
  const proposals = part(async () => {
    const all = (await select('SHOW ADVICE')).sort((one, other) => other.statements - one.statements);
    return all.length
      ? all.map(advice => adviceView(advice, () => noteApplied(advice)))
      : card(null, empty('No advice', 'Recent statements suggest no change to a table that you may see.'));
  });
  return [heading('Advice', 'Changes to tables that would have helped the statements of the last seven days.'), applied, proposals];
}
