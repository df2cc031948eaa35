import { serverTime } from './connection.js';

export const count = value => Number(value).toLocaleString('en');

export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return `${Number((value / 1000 ** power).toFixed(1))} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function duration(ms) {
  if (ms < 1000) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Takes a timestamp in UTC, as the console's own statements return them. */
export function age(timestamp) {
  const seconds = (serverTime() - Date.parse(`${timestamp.replace(' ', 'T')}Z`)) / 1000;
  const unit = [[86400, 'day'], [3600, 'hour'], [60, 'minute']].find(([length]) => seconds >= length);
  return unit ? `${plural(Math.floor(seconds / unit[0]), unit[1])} ago` : 'just now';
}

export const words = name => name.replaceAll('_', ' ');

const exactly = value => (Object.is(value, -0) ? '-0' : String(value));

/** A cell of a result as text. */
export const text = value => (typeof value === 'object'
  ? JSON.stringify(value, (key, inner) => (/bigint|number/.test(typeof inner) ? JSON.rawJSON(exactly(inner)) : inner))
  : exactly(value));

export const isNumeric = type => /^(tinyint|smallint|int|bigint|float|double|decimal\(.*\))$/.test(type);
