// Numbers, times and names, for a person.

export const NONE = '–';

export function count(number) {
  return number.toLocaleString('en');
}

export function some(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
}

export function rounded(number) {
  return number.toLocaleString('en', {maximumFractionDigits: number < 1 ? 2 : number < 100 ? 1 : 0});
}

export function bytes(number) {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
  const power = Math.floor(Math.log2(Math.max(1, number)) / 10);
  return `${rounded(number / 1024 ** power)} ${units[power]}`;
}

export function duration(ms) {
  if (ms === null) return NONE;
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.floor(seconds / 3600)} h` : `${count(Math.floor(seconds / 86400))} days`;
}

/** In the browser's time zone, with the year first. */
export function time(ms) {
  const date = new Date(ms);
  return !ms ? NONE : isNaN(date) ? 'far in the future' : date.toLocaleString('sv');
}

export function perSecond(inLastMinute) {
  return rounded(inLastMinute / 60);
}

/** NO_CONSUMER becomes "No consumer". */
export function words(constant) {
  return constant[0] + constant.slice(1).toLowerCase().replaceAll('_', ' ');
}

export function selectorFor(messageId) {
  return `JMSMessageID = '${messageId.replaceAll("'", "''")}'`;
}
