/** The drawing, which of it is shown, and what lies under a point. Lengths are metres, and y runs down. */
class Plan {
  constructor(data) {
    Object.assign(this, data);
    const types = { points: Float32Array, corners: Float32Array, metres: Float32Array, label: Int16Array,
                    offsets: Int32Array, symbol: Int32Array, layer: Int32Array };
    for (const [name, Type] of Object.entries(types)) {
      const text = atob(data[name]), bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      this[name] = new Type(bytes.buffer);
    }
    this.count = this.label.length;
    this.boxes = new Float32Array(4 * this.count);
    this.symbols.forEach((symbol, index) => Object.assign(symbol, { index, rows: [] }));
    this.classes.forEach(kind => Object.assign(kind, { shown: true, loose: [], metres: 0, symbols: [] }));
    for (let row = 0; row < this.count; row++) {
      this.boxes.set(Plan.box(this.points, this.offsets[row], this.offsets[row + 1]), 4 * row);
      const kind = this.classes[this.label[row]], symbol = this.symbols[this.symbol[row]];
      kind.metres += this.metres[row];
      (symbol ? symbol.rows : kind.loose).push(row);
    }
    for (const symbol of this.symbols) {
      symbol.kind = this.classes[this.label[symbol.rows[0]]];
      symbol.kind.symbols.push(symbol);
      symbol.box = Plan.box(this.corners, 4 * symbol.index, 4 * symbol.index + 4);
    }
    this.minScore = 0;
    this.colourBy = "class";
  }

  static box(points, first, last) {
    let x0 = Infinity, y0 = Infinity, x1 = -Infinity, y1 = -Infinity;
    for (let i = 2 * first; i < 2 * last; i += 2) {
      x0 = Math.min(x0, points[i]); y0 = Math.min(y0, points[i + 1]);
      x1 = Math.max(x1, points[i]); y1 = Math.max(y1, points[i + 1]);
    }
    return [x0, y0, x1, y1];
  }

  passes(symbol) { return symbol.score >= this.minScore; }

  shows(symbol) { return symbol.kind.shown && this.passes(symbol); }

  /** The golden angle keeps the hues of symbols with near numbers apart. */
  colourOf(symbol) {
    return this.colourBy === "class" ? symbol.kind.colour : `hsl(${(symbol.index * 137.508) % 360} 75% 43%)`;
  }

  meets(row, x0, y0, x1, y1) {
    const boxes = this.boxes, i = 4 * row;
    return boxes[i] <= x1 && boxes[i + 1] <= y1 && boxes[i + 2] >= x0 && boxes[i + 3] >= y0;
  }

  distance(row, x, y) {
    const p = this.points;
    let least = Infinity;
    for (let i = 2 * this.offsets[row]; i < 2 * this.offsets[row + 1] - 2; i += 2) {
      const dx = p[i + 2] - p[i], dy = p[i + 3] - p[i + 1], ox = x - p[i], oy = y - p[i + 1];
      const t = Math.max(0, Math.min(1, (ox * dx + oy * dy) / (dx * dx + dy * dy) || 0));
      least = Math.min(least, Math.hypot(ox - t * dx, oy - t * dy));
    }
    return least;
  }

  nearest(rows, x, y, reach) {
    let found = null;
    for (const row of rows) {
      const distance = this.meets(row, x - reach, y - reach, x + reach, y + reach) ? this.distance(row, x, y) : Infinity;
      if (distance < reach) [found, reach] = [row, distance];
    }
    return found;
  }

  encloses(symbol, x, y) {
    const c = this.corners.subarray(8 * symbol.index);
    return [2, 6].every(i => {
      const dx = c[i] - c[0], dy = c[i + 1] - c[1], along = (x - c[0]) * dx + (y - c[1]) * dy;
      return along > 0 && along < dx * dx + dy * dy;
    });
  }

  /** The symbol whose line is nearest, or else the smallest one around the point. */
  symbolAt(x, y, reach) {
    const near = this.symbols.filter(({ box }) => x > box[0] - reach && y > box[1] - reach && x < box[2] + reach && y < box[3] + reach)
      .filter(symbol => this.shows(symbol));
    const row = this.nearest(near.flatMap(symbol => symbol.rows), x, y, reach);
    if (row !== null) return this.symbols[this.symbol[row]];
    const area = symbol => symbol.width_m * symbol.depth_m;
    return near.filter(symbol => this.encloses(symbol, x, y)).sort((a, b) => area(a) - area(b))[0] ?? null;
  }

  /** A primitive of stuff or background, as a symbol of one row. */
  looseAt(x, y, reach) {
    const row = this.nearest(this.classes.flatMap(kind => kind.shown ? kind.loose : []), x, y, reach);
    return row === null ? null : { kind: this.classes[this.label[row]], rows: [row] };
  }
}
