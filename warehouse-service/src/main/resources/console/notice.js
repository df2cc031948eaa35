// Tells what a button has done, in a place that outlasts the button.
import { el, fill } from './dom.js';

export function notice() {
  const node = el('div.notice', { role: 'status', tabIndex: -1 });
  node.say = (...content) => {
    fill(node, content);
    // The button is about to go, and the keyboard would start again from the top of the page.
    const focused = document.activeElement;
    if (focused === document.body || node.parentNode?.contains(focused)) node.focus({ preventScroll: true });
  };
  return node;
}
