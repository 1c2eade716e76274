import {h} from './dom.js';
import {NONE, duration, rounded} from './format.js';

const SHORTEST_MS = 60_000;

/** Draws lines, each {name, points: [[time, value]]}, from `start` to `end`. A null value is a gap. */
export function chart(title, lines, start, end) {
  const span = Math.max(SHORTEST_MS, end - start);
  const top = ceiling(Math.max(0, ...lines.flatMap(line => line.points.map(([, value]) => value ?? 0))));
  const place = ([at, value]) => `${(100 - 100 * (end - at) / span).toFixed(2)} ${(100 - 100 * value / top).toFixed(2)}`;
  const path = points => points
    .map((point, i) => point[1] === null ? '' : ((points[i - 1]?.[1] ?? null) === null ? 'M' : 'L') + place(point))
    .join('');
  return h('figure.chart',
    h('figcaption', h('strong', title), lines.map(({name, points}, i) => {
      const latest = points.at(-1)?.[1] ?? null;
      return h('span.legend.line' + i, name, ' ', h('b', latest === null ? NONE : rounded(latest)));
    })),
    h('div.plot', {'aria-hidden': 'true'},
      h('div.scale', [top, top / 2, 0].map(value => h('span', compact(value)))),
      h('svg', {viewBox: '0 0 100 100', preserveAspectRatio: 'none'},
        [0, 50, 100].map(y => h('line', {x1: 0, x2: 100, y1: y, y2: y})),
        lines.map((line, i) => h('path.line' + i, {d: path(line.points)}))),
      h('div.times', h('span', duration(span) + ' ago'), h('span', 'now'))));
}

function ceiling(highest) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, highest)));
  return unit * [2, 4, 6, 10].find(step => step * unit >= highest);
}

function compact(number) {
  return number.toLocaleString('en', {notation: 'compact'});
}
