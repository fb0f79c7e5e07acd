const BACKGROUND = "background";
const SAME_SCALE = 1e-9, CURVE_METRES = 0.001;
const SAME_WIDTH = 0.015, SAME_MARKED_WIDTH = 0.1;  // Metres by which the openings in one row of a schedule may differ.

/**
 * The sheet with the edits applied, as `spot --edits` applies them. Every edit makes a new one.
 * Whatever can be listed or selected has a `type` and a `box`.
 */
class Plan {
  constructor(sheet, edits) {
    this.sheet = sheet;
    this.classes = [...sheet.classes];
    for (const kind of edits.classes) if (!this.kindOf(kind.name)) this.classes.push(kind);
    this.scale = this.scaleFrom(edits.metres_per_unit, sheet.scale);
    this.views = sheet.views.map(view => {
      const edit = edits.views.findLast(({ bbox }) => String(bbox) === String(view.bbox)) ?? {};
      const counted = (edit.kind ?? view.kind) === "plan", name = view.title || `${counted ? "plan" : "view"} ${view.id}`;
      return { ...view, type: "view", name, counted, unread: counted && view.kind !== "plan", scale: this.scaleFrom(edit.metres_per_unit, view.scale) };
    });
    this.plans = this.views.filter(view => view.counted);
    this.relabel(edits.labels);
    this.rooms = sheet.rooms.map(room => this.roomFrom(room, edits.rooms)).filter(room => this.counts(room.view));
    this.walls = this.wallsByThickness();
  }

  kindOf(name) { return this.classes.find(kind => kind.name === name) ?? this.classes.find(kind => kind.name.toLowerCase() === name.toLowerCase()); }

  counts(view) { return Boolean(this.views[view]?.counted); }

  scaleOf(view) { return this.views[view]?.scale ?? this.scale; }

  /** How much larger things in a view are than `spot` took them to be. */
  growth(view) { return this.scaleOf(view).metres / (this.sheet.views[view]?.scale ?? this.sheet.scale).metres; }

  metresOf(rows) { return sum(rows, row => this.sheet.lengths[row] * this.scaleOf(this.sheet.view[row]).metres); }

  scaleFrom(metres, found) {
    if (!metres) return found;
    const usual = this.sheet.usualScales.find(scale => Math.abs(scale.metres / metres - 1) < SAME_SCALE);
    const paper = this.sheet.paperMetres, figure = Number((metres / (paper ?? 1)).toPrecision(4));
    return { metres, name: usual?.name ?? (paper ? `1:${figure}` : `${figure} m`), reason: this.sheet.setByUser, doubt: "" };
  }

  /** Fills `label` and `owner`, a class's and a symbol's index for each row; `symbols`; and `loose`, each class's other rows. */
  relabel(entries) {
    const sheet = this.sheet, label = this.label = Int32Array.from(sheet.label), taken = new Uint8Array(sheet.count);
    const made = [], touched = new Set();
    for (const entry of entries) {
      const kind = this.kindOf(entry.class), index = this.classes.indexOf(kind);
      const rows = entry.primitives.map(id => sheet.rowOf[id]).filter(row => this.counts(sheet.view[row])).sort((a, b) => a - b);
      for (const row of rows) {
        [label[row], taken[row]] = [index, 1];
        touched.add(sheet.symbols[sheet.symbol[row]]);
      }
      if (kind.thing && rows.length) made.push({ kind, rows });
    }
    const symbols = sheet.symbols.filter(symbol => this.counts(symbol.view)).flatMap(symbol => {
      if (!touched.has(symbol)) return [symbol];
      const rows = symbol.rows.filter(row => !taken[row]);
      if (rows.length && sheet.lengthOf(rows) >= sheet.keptShare * sheet.lengthOf(symbol.rows)) return [{ ...symbol, ...this.shapeOf(rows) }];
      for (const row of rows) label[row] = 0;
      return [];
    });
    const ids = new Set(symbols.map(symbol => symbol.id));
    let fresh = (sheet.symbols.at(-1)?.id ?? -1) + 1;
    for (const { kind, rows } of made) {
      const was = sheet.symbols[sheet.symbol[rows[0]]], id = was && !ids.has(was.id) ? was.id : fresh++;
      const same = was?.rows.length === rows.length && was.rows.every((row, i) => row === rows[i]);
      ids.add(id);
      symbols.push({ type: "symbol", ...(same ? was : this.shapeOf(rows)), id, name: kind.name, score: 1, edited: true });
    }
    this.symbols = symbols.sort((a, b) => a.id - b.id);
    this.owner = new Int32Array(sheet.count).fill(-1);
    this.symbols.forEach((symbol, index) => { for (const row of symbol.rows) this.owner[row] = index; });
    this.loose = this.classes.map(() => []);
    const counted = this.views.map(view => view.counted);
    for (let row = 0; row < sheet.count; row++) {
      if (this.owner[row] >= 0) continue;
      if (!counted[sheet.view[row]]) label[row] = 0;
      this.loose[label[row]].push(row);
    }
  }

  shapeOf(rows) {
    const view = this.sheet.view[rows[0]], points = rows.flatMap(row => [...this.sheet.pointsOf(row)]);
    const corners = tightestRectangle(points, CURVE_METRES / this.scaleOf(view).metres);
    return { rows, view, corners, box: boxOf(corners), record: null };
  }

  roomFrom(room, names) {
    const growth = this.growth(room.view), named = names.findLast(({ point }) => encloses(room.rings, ...this.sheet.fromFile(...point)));
    const name = named?.name ?? room.name, area = room.area_m2 * growth ** 2, printed = room.printed_area_m2;
    return {
      ...room, type: "room", box: boxOf(room.rings[0]), name, title: `${room.number} ${name}`.trim() || `room ${room.id}`,
      area_m2: area, perimeter_m: room.perimeter_m * growth, differs: printed !== null && Math.abs(area - printed) > this.sheet.areaTolerance * printed,
    };
  }

  /** The walls of each plan that are alike in thickness, to the millimetre, and in being outer or inner. Curtain walls are apart. */
  wallsByThickness() {
    const thickness = wall => wall.glazed ? 0 : Math.round(1000 * wall.thickness_m * this.growth(wall.view)) / 1000;
    const groups = grouped(this.sheet.walls.filter(wall => this.counts(wall.view)), wall => String([wall.view, wall.glazed, wall.outer, thickness(wall)]));
    return [...groups.values()].map(runs => {
      const [{ view, outer, glazed }] = runs, total = key => sum(runs, run => run[key]) * this.growth(view);
      return { type: "walls", view, outer, glazed, runs, box: boxOf(runs.flatMap(run => run.points)), thickness_m: thickness(runs[0]),
               length_m: total("length_m"), net_length_m: total("net_length_m") };
    }).sort((a, b) => a.view - b.view || a.glazed - b.glazed || b.outer - a.outer || b.thickness_m - a.thickness_m);
  }

  symbolOf(row) { return this.symbols[this.owner[row]] ?? null; }

  roomAt(x, y) { return least(this.rooms.filter(room => overlap(room.box, [x, y, x, y]) && encloses(room.rings, x, y)), room => room.area_m2); }

  roomsOf(symbol) {
    this.roomById ??= new Map(this.rooms.map(room => [room.id, room]));
    const rooms = symbol.record ? symbol.record.rooms.map(id => this.roomById.get(id)) : [this.roomAt(...centreOf(symbol.box))];
    return rooms.filter(Boolean);
  }

  /** What `spot` found of the gap that a symbol fills, while it is the same lines and still a door or a window. */
  openingOf({ record, name, view }) {
    if (!record?.opening_m || name !== record.class && !this.kindOf(name).opening) return null;
    return { ...record, opening_m: record.opening_m * this.growth(view) };
  }

  /** A symbol's row of the table, at the present scale. */
  recordOf(symbol) {
    const { sheet } = this, { rows, corners: c, record } = symbol, opening = this.openingOf(symbol), metres = this.scaleOf(symbol.view).metres;
    const [x, y] = sheet.toFile(...centreOf(symbol.box)).map(value => value * this.scale.metres);
    const degrees = Math.round(Math.atan2((c[3] - c[1]) * sheet.down, c[2] - c[0]) * 1800 / Math.PI + 3600) % 1800 / 10;
    return {
      id: symbol.id, class: symbol.name, score: symbol.score, view: symbol.view, x_m: x, y_m: y,
      width_m: opening?.opening_m ?? Math.hypot(c[2] - c[0], c[3] - c[1]) * metres,
      depth_m: record ? record.depth_m * this.growth(symbol.view) : Math.hypot(c[6] - c[0], c[7] - c[1]) * metres,
      rotation_deg: record?.rotation_deg ?? degrees,
      handles: sheet.namesOf(rows, sheet.entity, sheet.handles),
      layers: sheet.namesOf(rows, sheet.layer, sheet.layers),
      blocks: sheet.namesOf(rows, sheet.insert, sheet.blocks),
      opening_m: opening?.opening_m ?? null, mark: opening?.mark ?? record?.mark ?? "", hinge: opening?.hinge ?? "",
      rooms: this.roomsOf(symbol).map(room => room.title),
    };
  }

  /** The classes that occur in one view, or in all: a count of the symbols that pass, and metres of other line. */
  totals(view, passes) {
    const here = id => !view || id === view.id, byName = grouped(this.symbols.filter(symbol => here(symbol.view)), symbol => symbol.name);
    return this.classes.slice(1).flatMap((kind, index) => {
      const rows = this.loose[index + 1].filter(row => here(this.sheet.view[row])), symbols = byName.get(kind.name) ?? [];
      return rows.length || symbols.length ? [{ kind, count: symbols.filter(passes).length, metres: this.metresOf(rows) }] : [];
    });
  }

  /** The doors and windows among the symbols by mark, or else by class and width. */
  scheduleOf(symbols) {
    const entries = symbols.filter(symbol => this.kindOf(symbol.name).opening || this.openingOf(symbol))
      .map(symbol => ({ symbol, name: symbol.name, mark: "", opening_m: 0, ...this.openingOf(symbol) })).sort((a, b) => a.opening_m - b.opening_m);
    const runs = [...grouped(entries, entry => JSON.stringify([entry.mark, entry.name])).values()].flatMap(same => same.reduce((found, entry) => {
      if (entry.opening_m - found.at(-1)?.[0].opening_m <= (entry.mark ? SAME_MARKED_WIDTH : SAME_WIDTH)) found.at(-1).push(entry);
      else found.push([entry]);
      return found;
    }, []));
    return runs.map(run => {
      const { name, mark, opening_m } = run[(run.length - 1) >> 1], own = run.map(entry => entry.symbol);
      return { type: "schedule", name, mark, opening_m, symbols: own, box: boxOf(own.flatMap(symbol => symbol.box)) };
    }).sort((a, b) => a.name.includes("window") - b.name.includes("window") || !a.mark - !b.mark
      || a.mark.localeCompare(b.mark, "en", { numeric: true }) || a.name.localeCompare(b.name, "en") || a.opening_m - b.opening_m);
  }

  /** Parts, each a class's name and rows, as one thing to select: a symbol if they are one. */
  itemOf(parts) {
    const [{ rows }] = parts, symbol = this.symbolOf(rows[0]), all = parts.flatMap(part => part.rows);
    if (parts.length === 1 && symbol?.rows.length === rows.length) return symbol;
    return { type: "lines", parts, rows: all, box: this.sheet.boxAround(all), view: this.sheet.view[all[0]] };
  }

  /** The whole symbols and the other lines that these rows now are. */
  itemAt(rows) {
    const groups = grouped(rows, row => this.symbolOf(row) ?? this.classes[this.label[row]]);
    return this.itemOf([...groups].map(([whole, own]) => ({ name: whole.name, rows: whole.rows ?? own })));
  }

  /** What an item of an earlier plan has become. */
  now(item) {
    if (item.rows) return this.itemAt(item.rows);
    if (item.type === "schedule") return null;
    if (item.type === "walls") return this.walls.find(walls => walls.runs[0] === item.runs[0]) ?? null;
    return item.type === "text" ? item : this[`${item.type}s`].find(other => other.id === item.id) ?? null;
  }
}

const partsOf = item => item.parts ?? [{ name: item.name, rows: item.rows }];
