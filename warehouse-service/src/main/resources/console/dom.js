// Every page is built with these. Strings only ever become text nodes, so no stored value can become markup.
import { mayPass, PATIENCE_MS } from './connection.js';

/** An element such as el('a.quiet', {href}, 'text'). The properties may be left out; null and false children are. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (rest[0]?.constructor === Object) {
    const { style, ...properties } = rest.shift();
    Object.assign(node, properties);
    Object.assign(node.style, style);
  }
  return fill(node, rest);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(child => child != null && child !== false));
  return node;
}

export const link = (page, name, text = name) => el('a', { href: `#/${page}/${encodeURIComponent(name)}`, name: `${page}/${name}` }, text);

export const badge = (text, kind = text) => el('span.badge', { title: text }, el('i', { className: `is-${kind}` }), text);

export const empty = (title, text) => el('div.empty', el('strong', title), text && el('p', text));

export const failure = (error, ...more) =>
  el('div.failure', { role: 'alert' }, error.code && el('strong', error.code), error.message, more);

export const card = (title, ...content) => el('section.card', title && el('h2', title), content);

export const heading = (title, text, ...tools) =>
  el('div.heading', el('div', el('h1', { tabIndex: -1 }, title), text && el('p', text)), el('div.tools', tools));

export const figures = pairs =>
  el('dl.figures', Object.entries(pairs).map(([name, value]) => el('div', el('dt', name), el('dd', value))));

export const bar = share => el('span.bar', el('i', { style: { width: `${100 * share}%` } }));

/** A table of records. Each column is [title, cell of a record, class of the cells]. On a phone its rows are stacked. */
export function list(records, columns) {
  const cellOf = record => ([title, content, className = '']) => {
    const cell = el('td', { className }, content(record));
    cell.dataset.title = title;
    return cell;
  };
  return el('table.list',
    el('thead', el('tr', columns.map(([title, , className = '']) => el('th', { className }, title)))),
    el('tbody', records.map(record => el('tr', columns.map(cellOf(record))))));
}

/** Hands a blob to the browser as a download. */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Replaces a node's content. The focus goes to the new control with the same name, or else to the node. */
function refill(node, content) {
  const focused = node.contains(document.activeElement) && document.activeElement;
  fill(node, content);
  if (focused && !focused.isConnected) {
    const successor = focused.name && node.querySelector(`[name="${CSS.escape(focused.name)}"]:not(:disabled)`);
    (successor || Object.assign(node, { tabIndex: -1 })).focus({ preventScroll: true });
  }
}

const RETRY_MS = 2000;

/** A button that is replaced between press and release would miss its click, and text that is being copied would go. */
const isInUse = node => node.matches(':active') || (!getSelection().isCollapsed && node.contains(getSelection().anchorNode));

/**
 * Shows what `load` gives in a place of its own, so that one failure does not take a whole page with it. A failure is
 * shown as one, and tried again if it may pass. `reload()` loads the part anew, and so does each `refreshMs`.
 */
export function part(load, refreshMs) {
  const place = el('div.part');
  let latest = 0;
  async function show(isQuiet) {
    const turn = ++latest;
    if (!isQuiet) place.classList.add('loading');
    place.ariaBusy = String(!isQuiet);
    let wait = refreshMs;
    const again = () => el('p', el('button', { type: 'button', name: 'again', onclick: () => show(false) }, 'Try again'));
    // The request is left open, since the server may only be busy.
    const overdue = setTimeout(() => turn === latest && !place.querySelector(':scope > .overdue') && place.prepend(
      el('div.warning.overdue', { role: 'alert' }, 'The server has not answered yet. What is shown here may be out of date.', again())), PATIENCE_MS);
    const content = await Promise.try(load).catch(error => {
      wait = mayPass(error) ? RETRY_MS : wait;
      return failure(error, again());
    });
    clearTimeout(overdue);
    if (turn !== latest) return;
    if (!isQuiet || !isInUse(place)) refill(place, content);
    else wait ??= RETRY_MS;
    place.classList.remove('loading');
    place.ariaBusy = 'false';
    const refresh = () => {
      if (turn !== latest || !place.isConnected) return;
      if (document.hidden || !place.checkVisibility()) setTimeout(refresh, wait);
      else show(true);
    };
    if (wait) setTimeout(refresh, wait);
  }
  show(false);
  return Object.assign(place, { reload: () => show(false) });
}

/** Turns a button off or on. One that had the focus gets it back, unless the person has moved on. */
export function keepingFocus(button, isDisabled) {
  button.hadFocus ||= document.activeElement === button;
  button.disabled = isDisabled;
  if (isDisabled) return;
  if (button.hadFocus && document.activeElement === document.body) button.focus({ preventScroll: true });
  button.hadFocus = false;
}

/** A button that is off while its action runs, and shows a failure near itself. */
export function action(selector, label, run) {
  const button = el(selector, { type: 'button' }, label);
  button.onclick = async () => {
    // A list may be refreshed meanwhile, so its failures stand outside it.
    const neighbor = button.closest('.list')?.closest('.part') ?? button.parentNode;
    neighbor.actionFailure?.remove();
    keepingFocus(button, true);
    try {
      await run();
    } catch (error) {
      neighbor.after(neighbor.actionFailure = failure(error));
    } finally {
      keepingFocus(button, false);
    }
  };
  return button;
}
