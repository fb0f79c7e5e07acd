// Points are flat lists x, y, x, y…, and a box is [x0, y0, x1, y1].

function boxOf(points, first = 0, last = points.length / 2) {
  let x0 = Infinity, y0 = Infinity, x1 = -Infinity, y1 = -Infinity;
  for (let i = 2 * first; i < 2 * last; i += 2) {
    x0 = Math.min(x0, points[i]); y0 = Math.min(y0, points[i + 1]);
    x1 = Math.max(x1, points[i]); y1 = Math.max(y1, points[i + 1]);
  }
  return [x0, y0, x1, y1];
}

const around = (x, y, reach) => [x - reach, y - reach, x + reach, y + reach];
const centreOf = box => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
const spanOf = box => Math.max(box[2] - box[0], box[3] - box[1]);
const areaOf = box => (box[2] - box[0]) * (box[3] - box[1]);
const overlap = (a, b) => a[0] <= b[2] && a[1] <= b[3] && a[2] >= b[0] && a[3] >= b[1];
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const least = (items, value) => items.reduce((best, item) => best === null || value(item) < value(best) ? item : best, null);

/** The items that share each key, in the order in which the keys first come. */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item), group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Whether the point lies within an odd number of the rings. */
function encloses(rings, x, y) {
  let inside = false;
  for (const p of rings) {
    for (let i = 0, j = p.length - 2; i < p.length; j = i, i += 2) {
      const crosses = p[i + 1] > y !== p[j + 1] > y;
      if (crosses && x < p[i] + (p[j] - p[i]) * (y - p[i + 1]) / (p[j + 1] - p[i + 1])) inside = !inside;
    }
  }
  return inside;
}

/** Andrew's monotone chain, as [x, y] pairs. */
function hullOf(points) {
  const sorted = Array.from({ length: points.length / 2 }, (_, i) => [points[2 * i], points[2 * i + 1]])
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turn = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);
  return [sorted, sorted.toReversed()].flatMap(run => {
    const half = [];
    for (const point of run) {
      while (half.length > 1 && turn(half.at(-2), half.at(-1), point) <= 0) half.pop();
      half.push(point);
    }
    return half.slice(0, -1);
  });
}

/** The four corners of the rectangle of least perimeter, longer side first. Upright wins within the slack. */
function tightestRectangle(points, slack) {
  const hull = hullOf(points);
  const edges = hull.map(([x, y], i) => [x - hull.at(i - 1)[0], y - hull.at(i - 1)[1]])
    .sort((a, b) => Math.hypot(...b) - Math.hypot(...a));
  const tries = [0, ...edges.slice(0, 8).map(([x, y]) => Math.atan2(y, x))].map((angle, place) => {
    const cos = Math.cos(angle), sin = Math.sin(angle);
    const box = boxOf(hull.flatMap(([x, y]) => [x * cos + y * sin, y * cos - x * sin]));
    return { cos, sin, box, size: box[2] - box[0] + box[3] - box[1] - (place ? 0 : 4 * slack) };
  });
  const { cos, sin, box: [u0, v0, u1, v1] } = least(tries, ({ size }) => size);
  const corners = v1 - v0 > u1 - u0 + 2 * slack ? [[u0, v0], [u0, v1], [u1, v1], [u1, v0]] : [[u0, v0], [u1, v0], [u1, v1], [u0, v1]];
  return corners.flatMap(([u, v]) => [u * cos - v * sin, u * sin + v * cos]);
}
