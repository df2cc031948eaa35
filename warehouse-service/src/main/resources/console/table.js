// One table or view. Each part reads for itself, so a failed read shows as an error in that part alone.
import { adviceView } from './advice.js';
import { select, tableName } from './api.js';
import { columnsOf, forget } from './catalog.js';
import { card, el, failure, figures, fill, heading, part } from './dom.js';
import { bytes, count } from './format.js';
import { lineageView } from './lineage.js';
import { notice } from './notice.js';
import { checkCard } from './table-check.js';
import { columnList, columnsView, mappingsView, summariesView } from './table-layout.js';
import { partitionsView } from './table-partitions.js';
import { versionsCard } from './table-versions.js';

/** Failures that CHECK TABLE is there to explain. */
const DAMAGE = ['DATA_CORRUPT', 'TABLE_CHANGED_OUTSIDE'];

async function propertiesOf(name) {
  const rows = await select(`DESCRIBE EXTENDED ${tableName(name)}`);
  const details = rows.slice(rows.findIndex(row => row.col_name === '# Detailed Table Information' && !row.data_type));
  // The first of a name counts, since a user's own properties follow the server's.
  return Object.fromEntries(details.toReversed().map(row => [row.col_name, row.data_type]));
}

/** What the parts of a CarbonData table's page share. */
function sharedBy(name, firstProperties) {
  const parts = [];
  let properties = Promise.resolve(firstProperties);
  return {
    name,
    quoted: tableName(name),
    show: statement => select(`${statement} ${tableName(name)}`),
    properties() {
      properties ??= propertiesOf(name).catch(error => {
        properties = null;
        throw error;
      });
      return properties;
    },
    /** A part that is read again whenever the page has changed the table. */
    part(load) {
      parts.push(part(load));
      return parts.at(-1);
    },
    changed() {
      forget();
      properties = null;
      parts.forEach(each => each.reload());
    },
  };
}

async function figuresView(table) {
  const [sizes, properties] = await Promise.all([table.show('SHOW PARTITION SIZES ON'), table.properties()]);
  const sum = figure => sizes.reduce((total, size) => total + size[figure], 0);
  return figures({
    Rows: count(sum('rows')),
    Size: bytes(sum('bytes')),
    Files: count(sum('files')),
    Version: properties.Version,
    [properties.SORT_ORDER === 'ZORDER' ? 'Z-order' : 'Sort columns']: properties.SORT_COLUMNS || 'none',
    Buckets: properties.BUCKET_NUMBER ? `${properties.BUCKET_NUMBER} by ${properties.BUCKET_COLUMNS}` : 'none',
  });
}

function advicePart(table) {
  const outcome = notice();
  const view = advice => adviceView(advice, () => {
    outcome.say(`Applied: ${advice.proposal}`);
    table.changed();
  });
  return [outcome, table.part(async () => (await table.show('SHOW ADVICE FOR TABLE')).map(view))];
}

const storedView = table => [
  table.part(() => figuresView(table)),
  advicePart(table),
  table.part(() => partitionsView(table)),
  card('Columns', table.part(() => columnsView(table))),
  table.part(() => mappingsView(table)),
  card('Summaries', table.part(() => summariesView(table))),
  versionsCard(table),
  checkCard(table),
];

const columnsCard = name => card('Columns', part(async () => columnList(await columnsOf(name))));

const remark = text => el('p.remark', text);

export function tablePage(name) {
  const comment = el('span');
  const lineage = card('Lineage', part(() => lineageView(name)));
  const body = part(async () => {
    forget();
    let properties;
    try {
      properties = await propertiesOf(name);
    } catch (error) {
      if (DAMAGE.includes(error.code)) return [failure(error), checkCard(sharedBy(name))];
      if (error.code !== 'PERMISSION_DENIED') throw error;
      const columns = await columnsOf(name);
      return [
        remark('You may not see its size, layout, versions or checks. They take SELECT on all its columns, with no row filter or mask.'),
        card('Columns that you may see', columnList(columns)),
        lineage,
      ];
    }
    fill(comment, properties.comment ?? properties.Comment);
    if (properties.Provider === 'carbondata') return [storedView(sharedBy(name, properties)), lineage];
    if (properties.Type === 'VIEW') {
      return [
        remark('This is a view. It stores no rows, so it has no size, partitions or versions.'),
        card('Definition', el('pre', properties['View Text'])),
        columnsCard(name),
        lineage,
      ];
    }
    return [
      remark([properties.Provider && `This table has the format ${properties.Provider}. `, 'Sizes, versions and checks are kept only for CarbonData tables.']),
      columnsCard(name),
      lineage,
    ];
  });
  return [heading(name, comment), body];
}
