// Where a table's rows came from and where they went.
import { json } from './api.js';
import { el, link, list } from './dom.js';
import { count, words } from './format.js';
import { graph } from './graph.js';

const DEPTH = 3;

const nameOf = end => end.files ?? `${end.database}.${end.table}`;

/** A file may be called like a table. */
const keyOf = end => JSON.stringify([end.files, end.database, end.table]);

const isTable = end => end.files == null;

const linkTo = end => (isTable(end) ? link('tables', nameOf(end)) : el('span', end.files));

function lineageGraph(start, steps) {
  const boxes = new Map([start, ...steps.flatMap(step => [step.source, step.target])].map(end => {
    const box = linkTo(end);
    box.title = nameOf(end);
    box.classList.toggle('files', !isTable(end));
    if (keyOf(end) === keyOf(start)) box.ariaCurrent = 'page';
    return [keyOf(end), box];
  }));
  const arrows = steps
    .map(step => ({ from: boxes.get(keyOf(step.source)), to: boxes.get(keyOf(step.target)), label: words(step.operation).toLowerCase() }))
    .filter(({ from, to }) => from !== to);
  return graph(`Lineage of ${nameOf(start)}`, [...boxes.values()], arrows);
}

export async function lineageView(name) {
  const lineage = await json('GET', `api/v1/lineage/${name.split('.').map(encodeURIComponent).join('/')}?depth=${DEPTH}`);
  const steps = [...new Map([...lineage.upstream.toReversed(), ...lineage.downstream].map(step =>
    [keyOf(step.source) + keyOf(step.target), step])).values()];
  if (!steps.length) return el('small', 'No sources or targets are on record, or none that you may see.');
  const flow = ({ source, target }) => (!source || source === target ? target : `${source} → ${target}`);
  return [lineageGraph(lineage, steps), list(steps, [
    ['From', step => linkTo(step.source)],
    ['To', step => linkTo(step.target)],
    ['Columns', step => step.columns.length > 0 && el('code', step.columns.map(flow).join('; '))],
    ['Statements', step => count(step.statements), 'number'],
  ])];
}
