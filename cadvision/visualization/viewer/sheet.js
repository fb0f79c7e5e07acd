const ARRAY_TYPES = { float32: Float32Array, int32: Int32Array, int16: Int16Array, int8: Int8Array };

/** What `spot` wrote, which never changes. Positions are drawing units from the middle, with y down. A row is a primitive. */
class Sheet {
  constructor({ columns, ...data }) {
    Object.assign(this, data);
    for (const [name, { type, bytes }] of Object.entries(columns)) {
      const text = atob(bytes), buffer = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) buffer[i] = text.charCodeAt(i);
      this[name] = new ARRAY_TYPES[type](buffer.buffer);
    }
    this.count = this.label.length;
    this.boxes = new Float32Array(4 * this.count);
    this.rowOf = new Int32Array(this.id.reduce((a, b) => Math.max(a, b), -1) + 1);
    this.symbols = this.symbols.map((record, index) => {
      const corners = this.corners.subarray(8 * index, 8 * index + 8);
      return { type: "symbol", id: record.id, name: record.class, score: record.score, view: record.view, rows: [], corners,
               box: boxOf(corners), record };
    });
    for (let row = 0; row < this.count; row++) {
      this.boxes.set(boxOf(this.points, this.offsets[row], this.offsets[row + 1]), 4 * row);
      this.rowOf[this.id[row]] = row;
      this.symbols[this.symbol[row]]?.rows.push(row);
    }
    this.texts = this.texts.map(([text, x, y, height, angle]) =>
      ({ type: "text", text, x, y, height, angle, box: around(x, y, height * Math.max(1, 0.4 * text.length)) }));
  }

  /** A point in the file's own coordinates. */
  toFile(x, y) { return [x + this.origin[0], y * this.down + this.origin[1]]; }

  fromFile(x, y) { return [x - this.origin[0], (y - this.origin[1]) * this.down]; }

  pointsOf(row) { return this.points.subarray(2 * this.offsets[row], 2 * this.offsets[row + 1]); }

  boxAt(row) { return this.boxes.subarray(4 * row, 4 * row + 4); }

  boxAround(rows) { return boxOf(rows.flatMap(row => [...this.boxAt(row)])); }

  lengthOf(rows) { return sum(rows, row => this.lengths[row]); }

  meets(row, box) {
    const boxes = this.boxes, i = 4 * row;
    return boxes[i] <= box[2] && boxes[i + 1] <= box[3] && boxes[i + 2] >= box[0] && boxes[i + 3] >= box[1];
  }

  within(row, box) {
    const boxes = this.boxes, i = 4 * row;
    return boxes[i] >= box[0] && boxes[i + 1] >= box[1] && boxes[i + 2] <= box[2] && boxes[i + 3] <= box[3];
  }

  rowsWhere(wanted) {
    const rows = [];
    for (let row = 0; row < this.count; row++) if (wanted(row)) rows.push(row);
    return rows;
  }

  /** The point of a primitive that is nearest to (x, y), and its distance. */
  footOn(row, x, y) {
    const p = this.pointsOf(row);
    let foot = { distance: Infinity };
    for (let i = 0; i < p.length - 2; i += 2) {
      const dx = p[i + 2] - p[i], dy = p[i + 3] - p[i + 1], ox = x - p[i], oy = y - p[i + 1];
      const t = Math.max(0, Math.min(1, (ox * dx + oy * dy) / (dx * dx + dy * dy) || 0));
      const distance = Math.hypot(ox - t * dx, oy - t * dy);
      if (distance < foot.distance) foot = { row, distance, point: [p[i] + t * dx, p[i + 1] + t * dy] };
    }
    return foot;
  }

  /** The feet of the wanted primitives within reach, nearest first. */
  near(x, y, reach, wanted = () => true) {
    const box = around(x, y, reach);
    return this.rowsWhere(row => this.meets(row, box) && wanted(row)).map(row => this.footOn(row, x, y))
      .filter(foot => foot.distance < reach).sort((a, b) => a.distance - b.distance);
  }

  /** The nearest end of a line within reach, or else the nearest point on one, or else the point itself. */
  snap(x, y, reach) {
    const feet = this.near(x, y, reach), away = end => Math.hypot(end[0] - x, end[1] - y);
    const ends = feet.map(({ row }) => this.pointsOf(row)).flatMap(p => [[p[0], p[1]], [p.at(-2), p.at(-1)]]);
    return least(ends.filter(end => away(end) < reach), away) ?? feet[0]?.point ?? [x, y];
  }

  /** The distinct names that the rows have in a column. */
  namesOf(rows, column, names) { return [...new Set(rows.map(row => names[column[row]]))].filter(name => name !== undefined); }
}
