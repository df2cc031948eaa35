// One statement of history: its route, timings, partitions, findings and plan.
import { inHistory, select, tableName } from './api.js';
import { badge, bar, card, el, empty, failure, figures, heading, link, list, part } from './dom.js';
import { age, bytes, count, duration, words } from './format.js';

/** The table was there for the statement, but is not for this page. */
const GONE = ['TABLE_NOT_FOUND', 'DATABASE_NOT_FOUND', 'PERMISSION_DENIED'];
const REFRESH_MS = 2000;

/** The ids in runs such as "0,3-7". */
const idsIn = runs => new Set(runs.split(',').filter(Boolean).flatMap(run => {
  const [first, last = first] = run.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}));

/** History has only the ids. Names and sizes are today's, and are left out if the partitions have changed since. */
async function partitionPicture(scan) {
  const ids = idsIn(scan.partition_ids);
  const isRead = id => ids.has(id);
  const read = ids.size;
  const now = await select(`SHOW PARTITION SIZES ON ${tableName(scan.table_name)}`)
    .catch(error => (GONE.includes(error.code) ? [] : Promise.reject(error)));
  const fits = now.length === scan.partitions_total && now.filter(({ id }) => isRead(id)).length === read;
  const largest = now.reduce((most, partition) => Math.max(most, partition.bytes), 1);
  const blocks = fits
    ? now.map(({ id, partition, rows, bytes: size }) =>
      ({ read: isRead(id), share: size / largest, title: `${partition}\n${count(rows)} rows, ${bytes(size)}` }))
    : Array.from({ length: scan.partitions_total }, (_, i) => ({ read: i < read, share: 1, title: '' }));
  const names = fits && read <= 4 ? now.filter(({ id }) => isRead(id)).map(({ partition }) => el('code', partition)) : [];
  return el('div.scan',
    el('p', link('tables', scan.table_name), ` · ${read} read, ${scan.partitions_total - read} skipped `, names),
    el('div.partitions', blocks.map(block => el(block.read ? 'i.read' : 'i.skipped',
      { title: block.title, style: { height: `${Math.max(8, 100 * block.share)}%` } }))),
    !fits && el('small', 'The blocks show only how many were read: the partitions have changed since, or you may not see them.'));
}

function stageList(stages) {
  const end = Math.max(1, ...stages.map(stage => stage.start_ms + stage.elapsed_ms));
  const span = stage => {
    const drawn = bar(stage.elapsed_ms / end);
    drawn.firstChild.style.marginLeft = `${100 * stage.start_ms / end}%`;
    return drawn;
  };
  return list(stages, [
    ['Stage', stage => [el('strong', stages.indexOf(stage) + 1), ' ', stage.work]],
    ['When', span, 'timeline'],
    ['Time', stage => duration(stage.elapsed_ms), 'number'],
    ['Tasks', stage => count(stage.tasks), 'number'],
    ['Longest task', stage => duration(stage.longest_task_ms), 'number'],
    ['CPU', stage => (stage.cpu_ms === null ? 'not known' : duration(stage.cpu_ms)), 'number'],
    ['Shuffled rows', stage => count(stage.shuffled_rows), 'number'],
    ['Spilled', stage => (stage.spilled_bytes ? bytes(stage.spilled_bytes) : '–'), 'number'],
  ]);
}

const planList = plan => list(plan, [
  ['Operator', line => el('div.operator', { style: { marginLeft: `${line.depth * 14}px` } }, el('strong', line.operator), el('code', line.detail))],
  ['Rows', line => (line.row_count === null ? '' : count(line.row_count)), 'number'],
]);

function withoutPlan(query) {
  if (query.error_code) {
    return empty('No plan to show', 'The statement ended before it had a plan, later ones have taken its place, or you may not read all columns of its tables.');
  }
  if (query.route === 'lookup') {
    return empty('The lookup lane answered', `It read the matching pages of ${query.scans[0]?.table_name ?? 'the table'} straight from the files, with no Spark job.`);
  }
  if (query.route === 'direct') {
    return empty('The direct lane answered', 'The report was small, and ran with no Spark job. EXPLAIN shows its plan, and which summaries serve it.');
  }
  return query.route === 'cache'
    ? empty('The result cache answered', 'Nothing was planned or read.')
    : empty('No plan to show', 'The statement read no table, later ones have taken its place, or you may not read all columns of its tables.');
}

const findingView = finding =>
  el('div.finding', el('strong', words(finding.kind)), el('p', finding.message), el('p.remedy', finding.remedy));

function endedView(query, profile) {
  const partitioned = query.scans.filter(scan => scan.partitions_total > 0);
  return [
    heading('Statement', [query.id, query.user, query.application, age(query.started_at)].filter(Boolean).join(' · ')),
    figures({
      Route: query.route ? query.engines_tried.split(', ').map(engine => badge(engine)) : '–',
      Total: duration(query.elapsed_ms),
      Queued: duration(query.queued_ms),
      Planning: profile ? duration(profile.planning_ms) : '–',
      Rows: query.error_code ? '–' : count(query.row_count),
      Partitions: query.partitions_total ? `${query.partitions_read} of ${query.partitions_total}` : '–',
    }),
    card(null, el('pre', query.statement), query.error_code && failure({ code: query.error_code, message: query.error_message })),
    query.findings.length > 0 && card('Findings', query.findings.map(findingView)),
    partitioned.length > 0 && card('Partitions read and skipped', partitioned.map(scan => part(() => partitionPicture(scan)))),
    profile?.stages.length > 0 && card('Stages', stageList(profile.stages)),
    card('Plan', profile?.plan.length ? planList(profile.plan) : withoutPlan(query)),
  ];
}

/** Turns into the statement's page once that has ended. */
function awaitedView(id) {
  const waiting = part(async () => {
    const [running] = await select('SELECT * FROM system.running_queries WHERE id = ?', id);
    if (running) {
      return [heading('Statement', `${id} · still ${running.state.toLowerCase()}`), card(null, el('pre', running.statement), bar(running.progress))];
    }
    if (await inHistory(id)) return waiting.replaceWith(part(() => queryPage(id)));
    return empty('History has no such statement', "It may have expired, be someone else's, or have been lost when the server stopped without warning.");
  }, REFRESH_MS);
  return waiting;
}

export async function queryPage(id) {
  const query = await inHistory(id);
  return query ? endedView(query, (await select('SELECT * FROM system.query_profiles WHERE id = ?', id))[0]) : awaitedView(id);
}
