// Which statements of the editor's text a run takes. Places are indexes into that text.
import { cut } from './session.js';

/** The statements between two places. `end` follows a statement's last character, and `close` its semicolon. */
export async function statementsIn(text, from, to) {
  return (await cut(text.slice(from, to))).map(({ sql, start }) =>
    ({ sql, start: from + start, end: from + start + sql.trimEnd().length, close: from + start + sql.length + 1 }));
}

const hasLineBreak = (text, from, to) => text.slice(from, to).includes('\n');

/**
 * Comments and blank lines belong to the statement below them, and the rest of a statement's last line to that statement.
 * Below the last statement, only the empty line on which a pasted text ends still chooses it.
 */
function atCursor(text, statements, cursor) {
  const above = statements.findLast(({ close }) => close <= cursor);
  const next = statements.find(({ close }) => cursor < close);
  if (!above) return next;
  if (!hasLineBreak(text, above.close, cursor) && (!next || cursor === above.close || hasLineBreak(text, cursor, next.start))) return above;
  return next ?? (/^.*\n\s*$/.test(text.slice(above.close)) && text.slice(above.close, cursor).split('\n').length === 2 ? above : undefined);
}

/** Those that are selected, or else the one at the cursor. `find` may answer from an earlier call of `statementsIn`. */
export async function chosenIn({ text, from, to }, find = statementsIn) {
  if (from < to) return find(text, from, to);
  const statement = atCursor(text, await find(text, 0, text.length), from);
  return statement ? [statement] : [];
}

/** The line and column of a place, from 1, as the server counts them. */
export function positionOf(text, place) {
  const lines = text.slice(0, place).split('\n');
  return { line: lines.length, column: [...lines.at(-1)].length + 1 };
}

export function placeOf(text, { line, column }) {
  const lines = text.split('\n');
  const before = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
  return before + [...lines[line - 1] ?? ''].slice(0, column - 1).join('').length;
}

export function linesOf(text, start, end) {
  const [first, last] = [start, end].map(place => positionOf(text, place).line);
  return first === last ? `line ${first}` : `lines ${first}–${last}`;
}
