const SNAP_TO_USUAL = 0.015;

// A tool takes over the taps and the card until it is done or cancelled.

/** Gathers lines into one symbol. Given a symbol to start from, it takes other symbols whole, which joins them. */
class PickTool {
  constructor(app, symbol = null) {
    Object.assign(this, { app, symbol, boxes: true, rows: new Set(symbol?.rows) });
    this.chooser = classChooser(app.plan, symbol?.name ?? app.lastClass);
  }

  wanted(row) { return this.app.look.showsRow(row); }

  tap(at) {
    const { look } = this.app, whole = this.symbol && look.symbolAt(...at), row = look.rowAt(...at, other => this.wanted(other));
    this.toggle(whole?.rows ?? (row === null ? [] : [row]));
  }

  enclose(box) {
    const rows = this.rowsIn(box);
    this.toggle(this.symbol && rows.length ? this.app.plan.itemAt(rows).rows : rows);
  }

  rowsIn(box) { return this.app.sheet.rowsWhere(row => this.app.sheet.within(row, box) && this.wanted(row)); }

  toggle(rows) {
    const change = rows.every(row => this.rows.has(row)) ? "delete" : "add";
    for (const row of rows) this.rows[change](row);
  }

  draw(painter) { painter.picked([...this.rows]); }

  card() {
    const done = () => this.rows.size && this.chooser.name && this.app.label([{ name: this.chooser.name, rows: [...this.rows] }]);
    return {
      title: this.symbol ? "Join" : "New symbol",
      help: `Click ${this.symbol ? "the symbols or lines to join" : "its lines"}, or drag a box around them. ${counted(this.rows.size, "line")} picked.`,
      controls: [form(done, this.chooser.element, submit(this.symbol ? "Join them" : "Make it", this.rows.size))],
    };
  }
}

/** Parts a symbol's lines in two. It starts from the halves of the longer side. */
class SplitTool extends PickTool {
  constructor(app, symbol) {
    super(app);
    const [x0, y0, x1, y1] = symbol.corners, along = ([x, y]) => (x - x0) * (x1 - x0) + (y - y0) * (y1 - y0);
    this.whole = new Set(symbol.rows);
    this.name = symbol.name;
    this.chooser = classChooser(app.plan, symbol.name);
    this.rows = new Set(symbol.rows.filter(row => along(centreOf(app.sheet.boxAt(row))) > along([x1, y1]) / 2));
  }

  wanted(row) { return this.whole.has(row); }

  enclose(box) { this.rows = new Set(this.rowsIn(box)); }

  draw(painter) {
    painter.stroke([...this.whole], INK, 3);
    super.draw(painter);
  }

  card() {
    const rest = [...this.whole].filter(row => !this.rows.has(row)), ready = rest.length && this.rows.size;
    const done = () => this.chooser.name && this.app.label([rest, [...this.rows]].map(rows => ({ name: this.chooser.name, rows })));
    return {
      title: "Split",
      help: "The blue lines become one symbol, and the black ones another. Click a line to move it over, or drag a box around one part.",
      controls: [form(done, this.chooser.element, submit("Split it", ready))],
    };
  }
}

/** Sets a scale from two points and the length between them. */
class ScaleTool {
  constructor(app) {
    Object.assign(this, { app, boxes: false, points: [] });
    this.length = make("input", { type: "number", step: "any", min: 0, required: true, ariaLabel: "True length", placeholder: "True length" });
    this.unit = make("select", { ariaLabel: "Unit" }, ...Object.keys(LENGTH_UNITS).map(unit => option(unit)));
    this.unit.value = app.sheet.format.unit;
    this.scope = make("select", { ariaLabel: "Applies to" });
  }

  tap(at) {
    const { plan, sheet } = this.app, point = sheet.snap(...at);
    this.points = this.points.length === 1 && String(point) !== String(this.points[0]) ? [...this.points, point] : [point];
    const [x, y] = centreOf(boxOf(this.points.flat()));
    this.view = least(plan.views.filter(view => overlap(view.box, [x, y, x, y])), view => areaOf(view.box));
    const own = this.view && option("view", `for ${this.view.name} alone`), shared = !this.view?.scale && option("sheet", "for the whole sheet");
    this.scope.replaceChildren(...[shared, own].filter(Boolean));
  }

  get distance() { return Math.hypot(...[0, 1].map(axis => this.points[1][axis] - this.points[0][axis])); }

  get reading() { return this.app.sheet.format.size(this.distance * this.app.plan.scaleOf(this.view?.id).metres); }

  draw(painter) { if (this.points.length) painter.measure(this.points, this.points.length > 1 && this.reading); }

  apply() {
    const { app } = this, measured = this.length.valueAsNumber * LENGTH_UNITS[this.unit.value] / this.distance;
    const off = scale => Math.abs(scale.metres / measured - 1), usual = least(app.sheet.usualScales, off);
    const metres_per_unit = usual && off(usual) < SNAP_TO_USUAL ? usual.metres : measured, [low, high] = app.sheet.scaleRange;
    if (!(metres_per_unit >= low && metres_per_unit <= high)) return app.say("That length gives no scale that a plan can have. Check it and its unit.");
    app.edit(this.scope.value === "view" ? { views: [{ bbox: this.view.bbox, metres_per_unit }] } : { metres_per_unit });
  }

  card() {
    const title = "Set the scale";
    if (this.points.length < 2) return { title, help: `Click the ${this.points.length ? "other" : "first"} end of a length that you know. A long one is best.` };
    const scope = this.app.plan.views.length > 1 && this.scope;
    return { title, help: `This now reads ${this.reading}. How long is it really?`, controls: [form(() => this.apply(), this.length, this.unit, scope, submit("Set", true))] };
  }
}
