// Where a table's rows came from and where they went.
import { json } from './api.js';
import { chart } from './charts.js';
import { el, link, list } from './dom.js';
import { count, words } from './format.js';

const DEPTH = 3;

const nameOf = end => end.files ?? `${end.database}.${end.table}`;

/** Each table once, in the column of its distance from the start. Sources lie to the left. */
function nodesOf(name, { upstream, downstream }) {
  const nodes = new Map([[name, { name, x: 0 }]]);
  const add = (end, x) => nodes.has(nameOf(end)) || nodes.set(nameOf(end), { name: nameOf(end), x, isFiles: 'files' in end });
  upstream.forEach(step => add(step.source, -step.distance));
  downstream.forEach(step => add(step.target, step.distance));
  return [...nodes.values()];
}

function graph(name, lineage, steps) {
  const nodes = nodesOf(name, lineage);
  const columnOf = node => nodes.filter(({ x }) => x === node.x);
  const places = nodes.map(({ x }) => x);
  const indexOf = end => nodes.findIndex(node => node.name === nameOf(end));
  const options = {
    grid: { left: 0, right: 0, top: 0, bottom: 16 },
    xAxis: { show: false, min: Math.min(...places) - 0.5, max: Math.max(...places) + 0.5 },
    yAxis: { show: false, min: 0, max: 1, inverse: true },
    tooltip: { show: false },
    series: [{
      type: 'graph',
      coordinateSystem: 'cartesian2d',
      symbolSize: 26,
      edgeSymbol: ['none', 'arrow'],
      edgeSymbolSize: 10,
      lineStyle: { color: '#94a3b8', width: 1.5, opacity: 1 },
      label: { show: true, position: 'bottom', color: '#0f172a', fontSize: 13, width: 220, overflow: 'truncate', formatter: node => node.name },
      edgeLabel: { show: true, color: '#64748b', fontSize: 11, formatter: edge => edge.data.operation },
      data: nodes.map(node => ({
        name: node.name,
        value: [node.x, (columnOf(node).indexOf(node) + 0.5) / columnOf(node).length],
        symbol: node.isFiles ? 'diamond' : 'circle',
        itemStyle: { color: node.name === name ? '#0f766e' : node.isFiles ? '#f59e0b' : '#a5b4fc' },
      })),
      links: steps.filter(step => indexOf(step.source) !== indexOf(step.target)).map(step =>
        ({ source: indexOf(step.source), target: indexOf(step.target), operation: words(step.operation).toLowerCase() })),
    }],
  };
  return chart(`Lineage of ${name}`, options, {
    height: `${40 + 80 * Math.max(...nodes.map(node => columnOf(node).length))}px`,
    onClick: ({ dataType, dataIndex }) => {
      if (dataType === 'node' && !nodes[dataIndex].isFiles) location.hash = link('tables', nodes[dataIndex].name).hash;
    },
  });
}

export async function lineageView(name) {
  const lineage = await json('GET', `api/v1/lineage/${name.split('.').map(encodeURIComponent).join('/')}?depth=${DEPTH}`);
  const steps = [...new Map([...lineage.upstream.toReversed(), ...lineage.downstream].map(step =>
    [JSON.stringify([step.source, step.target]), step])).values()];
  if (!steps.length) return el('small', 'No statement has moved rows between this and another table or a file.');
  const end = which => step => (step[which].files ?? link('tables', nameOf(step[which])));
  const flow = ({ source, target }) => (!source || source === target ? target : `${source} → ${target}`);
  return [graph(name, lineage, steps), list(steps, [
    ['From', end('source')],
    ['To', end('target')],
    ['Columns', step => el('code', step.columns.map(flow).join('; '))],
    ['Statements', step => count(step.statements), 'number'],
  ])];
}
