// Every page is built with these. Strings only ever become text nodes, so no stored value can become markup.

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

export const link = (page, name, text = name) => el('a', { href: `#/${page}/${encodeURIComponent(name)}` }, text);

export const badge = (text, kind = text) => el('span.badge', { title: text }, el('i', { className: `is-${kind}` }), text);

export const empty = (title, text) => el('div.empty', el('strong', title), text && el('p', text));

export const failure = error => el('div.failure', { role: 'alert' }, error.code && el('strong', error.code), error.message);

export const card = (title, ...content) => el('section.card', title && el('h2', title), content);

export const heading = (title, text, ...tools) =>
  el('div.heading', el('div', el('h1', title), text && el('p', text)), el('div.tools', tools));

export const figures = pairs =>
  el('dl.figures', Object.entries(pairs).map(([name, value]) => el('div', el('dt', name), el('dd', value))));

export const bar = share => el('span.bar', el('i', { style: { width: `${100 * share}%` } }));

/** A table of records. Each column is [title, cell of a record, class of the cells]. */
export function list(records, columns) {
  const row = (tag, content) => el('tr', columns.map(column => el(tag, { className: column[2] ?? '' }, content(column))));
  return el('table.list',
    el('thead', row('th', ([title]) => title)),
    el('tbody', records.map(record => row('td', ([, cell]) => cell(record)))));
}

/** Shows what a promise gives in its own place, so that one refusal does not take a whole page with it. */
export function later(promise) {
  const place = el('div.loading', { ariaBusy: 'true' });
  promise.catch(failure).then(content => Object.assign(fill(place, content), { className: '', ariaBusy: 'false' }));
  return place;
}

/** A button that is off while its action runs, and shows a failure beside itself. */
export function action(selector, label, run) {
  let shown;
  const button = el(selector, { type: 'button' }, label);
  button.onclick = async () => {
    shown?.remove();
    button.disabled = true;
    try {
      await run();
    } catch (error) {
      button.parentNode?.after(shown = failure(error));
    } finally {
      button.disabled = false;
    }
  };
  return button;
}
