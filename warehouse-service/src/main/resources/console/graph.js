// Boxes and labelled arrows from left to right. Dagre finds their places, and keeps a lane free for each arrow.
import { el } from './dom.js';

const BOX = { height: 34, leastWidth: 110, mostWidth: 220, widthOfLetter: 7.5, padding: 24 };
const LABEL = { width: 76, height: 18 };
const ARROWHEAD = 7;
/** An arrow that runs backward meets its boxes lower down, so that it shares no end with one that runs forward. */
const BACKWARD_DROP = 10;

function svg(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

/**
 * Dagre gives a point in each column that an arrow crosses, and the columns hold labels and boxes in turn. The arrow runs
 * level through each column and bends only in the gaps, where it can meet no box.
 */
function arrowView(from, to, { points, label, x, y }) {
  const direction = Math.sign(to.x - from.x);
  const [startY, endY] = [from, to].map(box => box.y + (direction < 0 ? BACKWARD_DROP : 0));
  const start = from.x + direction * from.width / 2;
  const tip = to.x - direction * to.width / 2;
  const end = tip - direction * ARROWHEAD;
  const stretches = points.slice(1, -1).map((point, i) => {
    const half = direction * (i % 2 ? from.width : LABEL.width) / 2;
    return { enters: point.x - half, leaves: point.x + half, y: point.y };
  });
  const way = [{ leaves: start, y: startY }, ...stretches, { enters: end, leaves: end, y: endY }];
  const bends = way.slice(1).map((next, i) => {
    const middle = (way[i].leaves + next.enters) / 2;
    return `C ${middle} ${way[i].y} ${middle} ${next.y} ${next.enters} ${next.y} H ${next.leaves}`;
  });
  return svg('g', {},
    svg('path', { d: `M ${start} ${startY} ${bends.join(' ')}` }),
    svg('polygon', { points: `${tip},${endY} ${end},${endY - 4} ${end},${endY + 4}` }),
    svg('text', { x, y: y - 5 }, label));
}

/** Each arrow is {from, to, label}, between two different ones of the boxes, which are elements. */
export function graph(title, boxes, arrows) {
  const longest = Math.max(...boxes.map(box => box.textContent.length));
  const width = Math.min(BOX.mostWidth, Math.max(BOX.leastWidth, longest * BOX.widthOfLetter + BOX.padding));
  const layout = new dagre.graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: 16, edgesep: 12, ranksep: 56, marginx: 4, marginy: 12 });
  boxes.forEach((box, i) => layout.setNode(i, { width, height: BOX.height }));
  arrows.forEach(({ from, to, label }) => layout.setEdge(boxes.indexOf(from), boxes.indexOf(to), { ...LABEL, label, labelpos: 'c' }));
  dagre.layout(layout);

  boxes.forEach((box, i) => {
    const { x, y } = layout.node(i);
    Object.assign(box.style, { left: `${x - width / 2}px`, top: `${y - BOX.height / 2}px`, width: `${width}px`, height: `${BOX.height}px` });
  });
  const size = { width: layout.graph().width, height: layout.graph().height };
  return el('div.graph', { role: 'group', ariaLabel: title },
    el('div', { style: { width: `${size.width}px` } },
      svg('svg', { ...size, 'aria-hidden': true }, ...layout.edges().map(edge => arrowView(layout.node(edge.v), layout.node(edge.w), layout.edge(edge)))),
      boxes));
}
