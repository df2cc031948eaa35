// The streams from Kafka, and one stream with its bad records. Both pages refresh by themselves.
import { identifier, select } from './api.js';
import { badge, card, el, empty, figures, fill, heading, link, list, part } from './dom.js';
import { age, count } from './format.js';
import { statementButton } from './statement-button.js';

const REFRESH_MS = 2000;
const BAD_RECORDS_LISTED = 100;
const COLORS = { RUNNING: 'running', RETRYING: 'failed', PAUSED: 'queued' };

const known = value => (value === null ? 'not known' : count(value));

/** A place that is drawn again only when its values change, so a refresh leaves the focus, a selection and a failure alone. */
function slot(selector, view) {
  const node = el(selector);
  let drawn;
  node.show = (...values) => {
    if (JSON.stringify(values) === drawn) return;
    drawn = JSON.stringify(values);
    const focused = node.contains(document.activeElement) && document.activeElement;
    fill(node, view(...values));
    if (focused) (focused.isConnected ? focused : node.querySelector('button, a'))?.focus({ preventScroll: true });
  };
  return node;
}

function streamCard(name, onSwitched) {
  const state = slot('span', text => badge(text.toLowerCase(), COLORS[text]));
  const control = slot('div', verb =>
    statementButton('button', verb, `${verb.toUpperCase()} STREAM ${identifier(name)}`, { onDone: onSwitched }));
  const route = slot('p.footnote', (topic, table, user) =>
    ['From the topic ', el('code', topic), ' into ', table ? link('tables', table) : 'a table that has been dropped', user && `, as ${user}`]);
  const reason = slot('div', (title, text) => text && el('p.reason', el('strong', title), text));
  const counts = slot('div', figures);
  const node = el('section.card.stream', el('div.title', el('h2', link('streams', name), state), control), route, reason, counts);
  node.show = stream => {
    const isPaused = stream.state === 'PAUSED';
    const table = stream.table_name && `${stream.database_name}.${stream.table_name}`;
    state.show(stream.state);
    control.show(isPaused ? 'Resume' : 'Pause');
    route.show(stream.topic, table, stream.user);
    reason.show(isPaused ? 'Why it is paused' : 'Last error', stream.reason);
    counts.show({
      Lag: known(stream.lag),
      'Records loaded': known(stream.rows),
      'Bad records': known(stream.bad_records),
      'Last commit': stream.committed_at ? age(stream.committed_at) : (table ? 'none yet' : 'not known'),
    });
  };
  return node;
}

/** The cards of the streams that `isWanted` picks. `onRead` is given those streams at each refresh. */
function liveStreams(isWanted, whenNone, onRead = () => {}) {
  const cards = new Map();
  const cardOf = name => cards.get(name) ?? cards.set(name, streamCard(name, () => reader.reload())).get(name);
  const place = slot('div', names => (names.length ? names.map(cardOf) : card(null, whenNone)));
  const reader = part(async () => {
    const streams = (await select('SHOW STREAMS').catch(error => {
      place.classList.add('stale');
      throw error;
    })).filter(isWanted);
    place.classList.remove('stale');
    place.show(streams.map(({ name }) => name));
    streams.forEach(stream => cardOf(stream.name).show(stream));
    onRead(streams);
  }, REFRESH_MS);
  return [reader, place];
}

async function badRecordsView(name) {
  const records = await select(`SELECT partition, offset, found_at, reason FROM system.stream_bad_records
    WHERE stream = ? ORDER BY found_at DESC, partition, offset DESC LIMIT ${BAD_RECORDS_LISTED}`, name);
  if (!records.length) return el('small', 'None that you may see. They are listed for those who may read all of the table, until it is purged.');
  return [
    list(records, [
      ['Found', record => age(record.found_at), 'fitted'],
      ['Partition', ({ partition }) => partition, 'number'],
      ['Offset', ({ offset }) => offset, 'number'],
      ['Reason', ({ reason }) => reason, 'prose'],
    ]),
    records.length === BAD_RECORDS_LISTED
      && el('p.footnote', `These are the latest ${BAD_RECORDS_LISTED}. Query system.stream_bad_records for earlier ones.`),
  ];
}

export function streamPage(name) {
  const definition = slot('div', options => options && card('Options', el('pre', options)));
  return [
    heading(`Stream ${name}`, null, el('a', { href: '#/streams' }, 'All streams')),
    liveStreams(stream => stream.name === name, empty('No stream of this name that you may see'),
      ([stream]) => definition.show(stream?.options)),
    card('Bad records', part(() => badRecordsView(name), REFRESH_MS)),
    definition,
  ];
}

export const streamsPage = () => [
  heading('Streams', 'Kafka topics that feed tables. The lag counts the offsets that are yet to be loaded. Open a stream to see its bad records.'),
  liveStreams(() => true, empty('No streams that you may see', 'CREATE STREAM feeds a table from a Kafka topic.')),
];
