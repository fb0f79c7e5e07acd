const ANCHORS = 3, PROBES = 12, COVERED = 0.97, TRACED_COVERED = 0.9;
const CUT_SHARES = [0.25, 0.8];  // A shape that is this much of a symbol, as a leaf is of a double door, is not a copy.

/** Finds the copies of an example, which is parts: lists of rows. Each copy is its own rows for those parts. */
class Copies {
  constructor(plan, parts) {
    Object.assign(this, { plan, sheet: plan.sheet, parts, rows: parts.flat(), found: [], inside: 0 });
    this.taken = new Uint8Array(this.sheet.count);
    for (const row of this.rows) this.taken[row] = 1;
    this.byBlock();
    this.byShape();
  }

  accept(copy) {
    const rows = copy.flat();
    if (copy.some(part => !part.length) || rows.some(row => this.taken[row] || !this.plan.counts(this.sheet.view[row]))) return;
    for (const row of rows) this.taken[row] = 1;
    this.found.push(copy);
  }

  /** A row's block instance, the one around that, and so on. */
  instancesOf(row) {
    const chain = [];
    for (let instance = this.sheet.insert[row]; instance >= 0; instance = this.sheet.parents[instance] ?? -1) chain.push(instance);
    return chain;
  }

  /** Other instances of the innermost block that holds the whole example, at whatever size. */
  byBlock() {
    const { sheet, parts, rows } = this, chains = rows.map(row => this.instancesOf(row));
    const own = chains[0].find(instance => chains.every(chain => chain.includes(instance))), name = sheet.blocks[own];
    if (own === undefined) return;
    const members = grouped(sheet.rowsWhere(row => sheet.insert[row] >= 0), row => this.instancesOf(row).find(other => sheet.blocks[other] === name));
    const whole = name && parts.length === 1 && members.get(own)?.length === rows.length;
    const originals = parts.map(part => new Set(part.map(row => sheet.original[row]).filter(original => original >= 0)));
    members.delete(undefined);
    for (const held of members.values()) {
      const copy = whole ? [held] : originals.map(wanted => held.filter(row => wanted.has(sheet.original[row])));
      if (whole || copy.every((part, i) => part.length === parts[i].length)) this.accept(copy);
    }
  }

  /** Lays the example on every primitive as long as one of its own, each way round, and looks whether the rest fits. */
  byShape() {
    const { sheet, rows } = this, box = sheet.boxAround(rows), size = Math.hypot(box[2] - box[0], box[3] - box[1]);
    if (!size) return;
    this.tolerance = Math.max(size / 120, sheet.grain);
    this.centre = centreOf(box);
    this.reach = size / 2 + 2 * this.tolerance;
    const samples = this.parts.map(part => part.flatMap(row => this.along(row)));
    this.inks = samples.map(points => this.ink(points));
    this.samples = samples.flat();
    this.probes = Array.from({ length: PROBES }, (_, i) => this.samples[Math.floor(i * 0.618 % 1 * this.samples.length)]);
    this.mayCut = this.cuts(rows, row => sheet.symbols[sheet.symbol[row]]);
    const small = sheet.rowsWhere(row => spanOf(sheet.boxAt(row)) <= 2 * this.reach && this.plan.counts(sheet.view[row]));
    this.cells = grouped(small, row => this.cellOf(sheet.boxes[4 * row], sheet.boxes[4 * row + 1]));

    const chord = row => { const p = sheet.pointsOf(row); return Math.hypot(p.at(-2) - p[0], p.at(-1) - p[1]); };
    const alike = (a, b) => Math.abs(sheet.lengths[a] - sheet.lengths[b]) < 2 * this.tolerance && Math.abs(chord(a) - chord(b)) < 2 * this.tolerance;
    const anchors = [], byWorth = rows.toSorted((a, b) => chord(b) - chord(a) || sheet.lengths[b] - sheet.lengths[a]);
    for (const row of byWorth) {
      const telling = chord(row) > Math.max(size / 6, chord(byWorth[0]) / 3) && !anchors.some(other => alike(other, row));
      if (telling && anchors.length < ANCHORS) anchors.push(row);
    }
    const longest = least(rows, row => -sheet.lengths[row]), cut = new Set();
    for (const anchor of anchors.length ? anchors : [longest]) {
      for (const row of small) {
        if (this.taken[row] || cut.has(row) || !alike(anchor, row)) continue;
        const closed = chord(anchor) < 2 * this.tolerance;
        for (const pose of closed ? this.posesOfRing(anchor, row, alike) : this.poses(this.endsOf(anchor), this.endsOf(row))) {
          const copy = this.copyAt(pose);
          if (!copy) continue;
          if (this.mayCut || !this.cuts(copy.flat(), other => this.plan.symbolOf(other))) this.accept(copy);
          else if (!copy.flat().some(other => cut.has(other))) {
            this.inside++;
            for (const other of copy.flat()) cut.add(other);
          }
          break;
        }
      }
    }
  }

  cuts(rows, symbolOf) {
    return [...grouped(rows, symbolOf)].some(([symbol, own]) => {
      const share = symbol ? this.sheet.lengthOf(own) / this.sheet.lengthOf(symbol.rows) : 0;
      return share > CUT_SHARES[0] && share < CUT_SHARES[1];
    });
  }

  endsOf(row) { const p = this.sheet.pointsOf(row); return [[p[0], p[1]], [p.at(-2), p.at(-1)]]; }

  /** The centre of a primitive's line, which turns with it. */
  middleOf(row) {
    const p = this.sheet.pointsOf(row);
    let x = 0, y = 0, length = 0;
    for (let i = 2; i < p.length; i += 2) {
      const step = Math.hypot(p[i] - p[i - 2], p[i + 1] - p[i - 1]);
      [x, y, length] = [x + step * (p[i] + p[i - 2]) / 2, y + step * (p[i + 1] + p[i - 1]) / 2, length + step];
    }
    return length ? [x / length, y / length] : [p[0], p[1]];
  }

  /** The four motions, turned and mirrored, that lay one pair of points on another. Each maps both ways. */
  poses([a, b], [c, d]) {
    const from = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], to = [(c[0] + d[0]) / 2, (c[1] + d[1]) / 2];
    const own = Math.atan2(b[1] - a[1], b[0] - a[0]), other = Math.atan2(d[1] - c[1], d[0] - c[0]);
    return [[1, 0], [1, Math.PI], [-1, 0], [-1, Math.PI]].map(([hand, flip]) => {
      const angle = other + flip - hand * own, cos = Math.cos(angle), sin = Math.sin(angle);
      const onto = ([x, y]) => [to[0] + (x - from[0]) * cos - hand * (y - from[1]) * sin, to[1] + (x - from[0]) * sin + hand * (y - from[1]) * cos];
      const back = ([x, y]) => [from[0] + (x - to[0]) * cos + (y - to[1]) * sin, from[1] + hand * ((y - to[1]) * cos - (x - to[0]) * sin)];
      return { onto, back };
    });
  }

  /** A circle has no ends, so the primitive farthest from it gives the direction, or else its own start does. */
  posesOfRing(anchor, row, alike) {
    const own = this.middleOf(anchor), middle = this.middleOf(row);
    const away = (other, [x, y]) => { const at = this.middleOf(other); return Math.hypot(at[0] - x, at[1] - y); };
    const partner = least(this.rows, other => -away(other, own)), distance = away(partner, own);
    if (distance < 2 * this.tolerance) return this.poses([own, this.endsOf(anchor)[0]], [middle, this.endsOf(row)[0]]);
    return this.rowsNear(around(...middle, 2 * this.reach))
      .filter(other => alike(partner, other) && Math.abs(away(other, middle) - distance) < this.tolerance)
      .flatMap(other => this.poses([own, this.middleOf(partner)], [middle, this.middleOf(other)]));
  }

  cellOf(x, y) { return Math.floor(x / this.reach) * 1e7 + Math.floor(y / this.reach); }

  /** The free rows that lie wholly in a box. */
  rowsNear(box) {
    const rows = [], { reach } = this;
    for (let x = Math.floor(box[0] / reach); x <= box[2] / reach; x++) {
      for (let y = Math.floor(box[1] / reach); y <= box[3] / reach; y++) {
        for (const row of this.cells.get(x * 1e7 + y) ?? []) if (!this.taken[row] && this.sheet.within(row, box)) rows.push(row);
      }
    }
    return rows;
  }

  /** The primitives that lie along the example in this pose, if between them they draw all of it. */
  copyAt({ onto, back }) {
    const { sheet } = this, near = this.rowsNear(around(...onto(this.centre), this.reach)), covered = sheet.grain ? TRACED_COVERED : COVERED;
    let misses = sheet.grain ? PROBES / 4 : 1;
    for (const probe of this.probes) {
      const [x, y] = onto(probe), box = around(x, y, 2 * this.tolerance);
      if (!near.some(row => sheet.meets(row, box)) && --misses < 0) return null;
    }
    const copy = this.parts.map(() => []), drawn = [];
    for (const row of near) {
      if (!this.endsOf(row).every(end => this.inks.some(ink => ink(back(end))))) continue;
      const points = this.along(row).map(back), part = this.inks.findIndex(ink => points.every(ink));
      if (part < 0) continue;
      copy[part].push(row);
      drawn.push(points);
    }
    return drawn.length && this.samples.filter(this.ink(drawn.flat())).length >= covered * this.samples.length ? copy : null;
  }

  /** Points along a primitive, no further apart than the tolerance. */
  along(row) {
    const p = this.sheet.pointsOf(row), points = [[p[0], p[1]]];
    for (let i = 2; i < p.length; i += 2) {
      const dx = p[i] - p[i - 2], dy = p[i + 1] - p[i - 1], steps = Math.ceil(Math.hypot(dx, dy) / this.tolerance);
      for (let step = 1; step <= steps; step++) points.push([p[i - 2] + dx * step / steps, p[i - 1] + dy * step / steps]);
    }
    return points;
  }

  /** A test of whether a point is within a cell or two of these, which lie where the example does. */
  ink(points) {
    const side = Math.ceil(2 * this.reach / this.tolerance) + 4, marks = new Uint8Array(side * side);
    const cell = ([x, y]) => {
      const u = Math.floor((x - this.centre[0]) / this.tolerance + side / 2), v = Math.floor((y - this.centre[1]) / this.tolerance + side / 2);
      return u > 0 && u < side - 1 ? v * side + u : -2 * side;
    };
    for (const middle of points.map(cell)) for (let at = middle - side; at <= middle + side; at += side) marks[at - 1] = marks[at] = marks[at + 1] = 1;
    return point => marks[cell(point)] === 1;
  }
}
