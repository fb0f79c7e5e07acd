const POINTS_A_STROKE = 400;  // Browsers stroke many short paths much faster than one long one.
const POINTS_A_SHAPE = 20;  // What filling a shape or writing a line of text costs.
const LEAST_TEXT_PIXELS = 3, LEAST_MARK_PIXELS = 18, CAPITAL_HEIGHT = 0.72;
const ACCENT = "#1a56db", INK = "#23262d", FAINT = "#6c717b", OUTER_WALL = "#d9730d", INNER_WALL = "#5b7fa8";

/** Draws on one canvas for one camera: the point at the centre, pixels per unit, and the size in pixels. */
class Painter {
  constructor(canvas, camera, look) {
    Object.assign(this, { camera, look, plan: look.plan, sheet: look.plan.sheet, window: windowOf(camera) });
    this.context = canvas.getContext("2d");
    this.ratio = canvas.width / camera.width;
    const scale = camera.zoom * this.ratio;
    this.context.reset();
    this.context.setTransform(scale, 0, 0, scale, canvas.width / 2 - camera.x * scale, canvas.height / 2 - camera.y * scale);
    this.context.lineJoin = "round";
  }

  /** Everything but the marks. Yields the work done as it goes, so that the caller can spread it over frames. */
  *picture(page) {
    const { plan, look, camera, context } = this, inSight = items => items.filter(item => overlap(item.box, this.window));
    const width = Math.max(0.7, Math.min(2, 0.02 * camera.zoom / plan.scale.metres));
    if (look.layers.page && page.complete) {
      const [x0, y0, x1, y1] = this.sheet.paper.box;
      Object.assign(context, { globalAlpha: 0.55, imageSmoothingQuality: "high" });
      context.drawImage(page, x0, y0, x1 - x0, y1 - y0);
      context.globalAlpha = 1;
    }
    const rooms = look.layers.rooms ? inSight(plan.rooms) : [];
    for (const room of rooms) yield this.fill(room.rings, `hsl(${(room.id * 137.508) % 360} 70% 55%)`, 0.1);
    for (const walls of look.layers.walls ? inSight(plan.walls) : []) yield this.walls(walls, walls.outer ? OUTER_WALL : INNER_WALL, 0.4);
    for (const [label, kind] of plan.classes.entries()) {
      if (!look.hidden.has(kind.name)) yield* this.strokes(plan.loose[label], kind.colour, label ? width : 0.6 * width);
    }
    const symbols = inSight(plan.symbols).filter(symbol => look.shows(symbol));
    for (const [passes, those] of grouped(symbols, symbol => look.passes(symbol))) {
      for (const [colour, same] of grouped(those, symbol => look.colourOf(symbol))) {
        for (const symbol of passes ? same : []) if (spanOf(symbol.box) * camera.zoom > 6) yield this.fill([symbol.corners], colour, 0.1);
        yield* this.strokes(same.flatMap(symbol => symbol.rows), colour, passes ? width : 0.7 * width, passes ? [] : [3, 3]);
      }
    }
    for (const { text, x, y, height, angle } of look.layers.text ? inSight(this.sheet.texts) : []) {
      if (height * camera.zoom >= LEAST_TEXT_PIXELS) yield this.write(text, x, y, height * camera.zoom / CAPITAL_HEIGHT, FAINT, { angle });
    }
    for (const room of rooms) {
      const label = `${room.title} · ${this.sheet.format.area(room.area_m2)}`;
      if ((room.box[2] - room.box[0]) * camera.zoom > 6.5 * label.length) yield this.write(label, ...room.point, 11, ACCENT, { halo: true, below: 0.6 * room.radius * camera.zoom });
    }
    for (const view of inSight(look.outlinedViews)) yield this.view(view);
  }

  *strokes(rows, colour, pixels, dash = []) {
    const { context, sheet, window } = this, { points, offsets, boxes } = sheet, pixel = 1 / this.camera.zoom, dotted = new Set();
    let pending = 0;
    this.pen(colour, pixels, dash);
    for (const row of rows) {
      if (!sheet.meets(row, window)) continue;
      const first = 2 * offsets[row], last = 2 * offsets[row + 1], x = points[first], y = points[first + 1];
      if (rows.length > POINTS_A_STROKE && boxes[4 * row + 2] - boxes[4 * row] + boxes[4 * row + 3] - boxes[4 * row + 1] < pixel) {
        // One dot stands for all the specks in a pixel.
        const at = Math.floor((x - window[0]) / pixel) * 16384 + Math.floor((y - window[1]) / pixel);
        if (dotted.has(at)) continue;
        dotted.add(at);
        context.moveTo(x - pixel / 2, y);
        context.lineTo(x + pixel / 2, y);
      } else {
        context.moveTo(x, y);
        for (let i = first + 2; i < last; i += 2) context.lineTo(points[i], points[i + 1]);
      }
      if ((pending += (last - first) / 2) > POINTS_A_STROKE) {
        context.stroke();
        context.beginPath();
        yield pending;
        pending = 0;
      }
    }
    context.stroke();
    yield pending;
  }

  stroke(...how) { Array.from(this.strokes(...how)); }

  /** Begins a path. */
  pen(colour, pixels, dash = []) {
    const { context, camera } = this;
    Object.assign(context, { strokeStyle: colour, lineWidth: pixels / camera.zoom });
    context.setLineDash(dash.map(length => length / camera.zoom));
    context.beginPath();
  }

  trace(chains, closed) {
    for (const p of chains) {
      this.context.moveTo(p[0], p[1]);
      for (let i = 2; i < p.length; i += 2) this.context.lineTo(p[i], p[i + 1]);
      if (closed) this.context.closePath();
    }
  }

  fill(rings, colour, alpha) {
    const { context } = this;
    context.beginPath();
    this.trace(rings, true);
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
    context.fill("evenodd");
    context.globalAlpha = 1;
    return POINTS_A_SHAPE;
  }

  walls({ runs, thickness_m, view }, colour, alpha) {
    this.pen(colour, Math.max(2, thickness_m / this.plan.scaleOf(view).metres * this.camera.zoom));
    this.trace(runs.map(run => run.points), false);
    Object.assign(this.context, { globalAlpha: alpha }).stroke();
    this.context.globalAlpha = 1;
    return POINTS_A_SHAPE * runs.length;
  }

  view({ box, name, counted }) {
    const label = counted ? name : `${name} · not counted`, colour = counted ? ACCENT : FAINT;
    this.pen(colour, 1, [6, 4]);
    this.trace([cornersOf(box)], true);
    this.context.stroke();
    const fits = (box[2] - box[0]) * this.camera.zoom > 4 * label.length;
    return fits ? this.write(label, centreOf(box)[0], box[1], 11, colour, { halo: true }) : POINTS_A_SHAPE;
  }

  /** Centred on a point of the plan. Sizes are in pixels, as fonts are not made for every unit. */
  write(text, x, y, size, colour, { angle = 0, halo = false, below = 0 }) {
    const { context } = this;
    context.save();
    context.setTransform(this.ratio, 0, 0, this.ratio, ...toScreen(this.camera, x, y).map(value => value * this.ratio));
    context.rotate(angle);
    context.setLineDash([]);
    const font = `${halo ? 600 : 400} ${Math.min(size, 2000).toFixed(1)}px system-ui, sans-serif`;
    Object.assign(context, { font, textAlign: "center", textBaseline: "middle", fillStyle: colour, strokeStyle: "#fff", lineWidth: 4 });
    if (halo) context.strokeText(text, 0, below);
    context.fillText(text, 0, below);
    context.restore();
    return POINTS_A_SHAPE;
  }

  /** Blue on white, which shows on any colour. */
  cased(chains, closed, pixels = 2) {
    for (const [colour, width] of [["#fff", pixels + 3], [ACCENT, pixels]]) {
      this.pen(colour, width);
      this.trace(chains, closed);
      this.context.stroke();
    }
  }

  /** Frames that are large enough to find, however small their items are. */
  frames(items, pixels, reach) {
    const margin = 5 / this.camera.zoom;
    this.cased(items.filter(item => overlap(item.box, this.window)).map(({ box }) => {
      const least = around(...centreOf(box), reach / this.camera.zoom);
      return cornersOf(boxOf([...least, box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin]));
    }), true, pixels);
  }

  mark(item, strong) {
    if (item.type === "room") this.cased(item.rings, true, strong ? 3 : 1.5);
    else if (item.symbols) this.frames(item.symbols, strong ? 2.5 : 1.5, LEAST_MARK_PIXELS / 2);
    else if (item.type === "walls") this.walls(item, ACCENT, strong ? 0.8 : 0.4);
    else if (strong || !item.rows) this.frames([item], strong ? 2.5 : 1.5, LEAST_MARK_PIXELS);
    if (!item.rows) return;
    this.context.lineCap = "round";
    if (strong) this.stroke(item.rows, INK, 5);
    for (const part of partsOf(item)) {
      const symbol = this.plan.symbolOf(part.rows[0]);
      this.stroke(part.rows, symbol ? this.look.colourOf(symbol) : this.plan.kindOf(part.name).colour, 3);
    }
    const jambs = strong && item.record && this.plan.openingOf(item) && this.sheet.jambs[item.record.id];
    if (jambs) this.measure([jambs.slice(0, 2), jambs.slice(2)], this.sheet.format.size(this.plan.openingOf(item).opening_m));
  }

  picked(rows) {
    this.context.lineCap = "round";
    this.stroke(rows, "#fff", 6);
    this.stroke(rows, ACCENT, 3);
  }

  /** One point, or the line between two with a label. */
  measure(points, label) {
    this.cased([points.flat(), ...points.map(point => cornersOf(around(...point, 2 / this.camera.zoom)))], true);
    if (points.length > 1) this.write(label, ...centreOf(points.flat()), 12, ACCENT, { halo: true, below: -18 });
  }

  /** Drawn with the plan, so that whatever stretches or shrinks one does the same to the other. */
  scaleBar(metresPerUnit) {
    const { camera } = this, { unit, metres } = this.sheet.format, pixel = 1 / camera.zoom, longest = 130 * pixel * metresPerUnit / metres;
    const length = [5, 2, 1].map(step => step * 10 ** Math.floor(Math.log10(longest))).find(value => value <= 1.001 * longest);
    const x0 = this.window[0] + 16 * pixel, x1 = x0 + length * metres / metresPerUnit, y = this.window[3] - 16 * pixel;
    this.fill([cornersOf([x0 - 4 * pixel, y - 20 * pixel, x1 + 4 * pixel, y + 4 * pixel])], "#fff", 0.8);
    this.pen(INK, 2);
    this.trace([[x0, y - 7 * pixel, x0, y, x1, y, x1, y - 7 * pixel]], false);
    this.context.stroke();
    this.write(`${Number(length.toPrecision(1))} ${unit}`, (x0 + x1) / 2, y, 12, INK, { below: -10 });
  }
}

const cornersOf = ([x0, y0, x1, y1]) => [x0, y0, x1, y0, x1, y1, x0, y1];
const toScreen = (camera, x, y) => [(x - camera.x) * camera.zoom + camera.width / 2, (y - camera.y) * camera.zoom + camera.height / 2];
const fromScreen = (camera, x, y) => [camera.x + (x - camera.width / 2) / camera.zoom, camera.y + (y - camera.height / 2) / camera.zoom];
const windowOf = camera => [...fromScreen(camera, 0, 0), ...fromScreen(camera, camera.width, camera.height)];
