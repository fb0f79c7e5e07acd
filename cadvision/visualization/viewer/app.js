const ZOOM_STEP = 1.6, MOST_FRAMES = 2000, MESSAGE_MS = 8000;

/** Holds the edits, the selection and the tool in use, and has everything redrawn when one changes. */
class App {
  constructor(data) {
    this.sheet = Object.assign(new Sheet(data), { format: formatFor(data.imperial) });
    this.edits = new Edits(this.sheet);
    this.look = new Look(new Plan(this.sheet, this.edits.present));
    Object.assign(this, { selected: null, pointed: null, tool: null, band: null, copies: [], cardOpen: false, lastClass: NEW_CLASS });
    this.stage = new Stage(this.look, painter => this.drawMarks(painter));
    this.panel = new Panel(this);
    this.list = new List(this);
    listenForGestures(this.stage, this);
    this.listen();
    this.refresh();
  }

  get plan() { return this.look.plan; }

  /** The one plan whose counts are shown, if not all. */
  get scope() { return this.plan.views[byId("scope").value] ?? null; }

  /** How many pixels of the stage's width the card leaves free. */
  get free() {
    const card = byId("details").getBoundingClientRect(), stage = this.stage.canvas.getBoundingClientRect();
    return card.width && card.top < stage.bottom - 1 ? card.left - stage.left : this.stage.width;
  }

  listen() {
    const zoom = factor => () => this.stage.zoomOn(factor, this.selected, this.free);
    const onLines = action => () => !this.tool && this.selected?.rows && action(partsOf(this.selected));
    const reject = onLines(parts => this.label(parts.map(({ rows }) => ({ name: BACKGROUND, rows }))));
    const keys = {
      "+": byId("zoom-in").onclick = zoom(ZOOM_STEP), "=": zoom(ZOOM_STEP),
      "-": byId("zoom-out").onclick = zoom(1 / ZOOM_STEP),
      f: byId("fit").onclick = () => this.stage.fly(this.sheet.box),
      n: byId("pick").onclick = () => this.use(new PickTool(this)),
      "/": () => byId("search").focus(),
      c: onLines(parts => this.label(parts)), a: onLines(() => this.spread()), delete: reject, backspace: reject,
      escape: () => this.back(), arrowdown: () => this.list.step(1), arrowup: () => this.list.step(-1),
      "ctrl z": byId("undo").onclick = () => this.travel(-1),
      "ctrl y": byId("redo").onclick = () => this.travel(1), "ctrl shift z": () => this.travel(1),
      "ctrl s": byId("save-edits").onclick = () => this.saveEdits(),
    };
    onkeydown = event => {
      const control = event.ctrlKey || event.metaKey, key = (control ? `ctrl ${event.shiftKey ? "shift " : ""}` : "") + event.key?.toLowerCase();
      const typing = event.target.matches("select, input:not([type=range], [type=radio], [type=checkbox])");
      const stepsResults = event.target === byId("search") && key.startsWith("arrow");
      if (!keys[key] || event.altKey || typing && !stepsResults && !["escape", "ctrl s"].includes(key)) return;
      event.preventDefault();
      if (key === "escape") event.target.blur();
      keys[key]();
    };
    byId("set-scale").onclick = () => this.use(new ScaleTool(this));
    for (const entry of document.getElementsByName("table")) entry.onclick = () => saveTable(this, entry.value);
    addEventListener("click", ({ target }) => {
      for (const menu of document.querySelectorAll("details[open]")) if (!menu.contains(target) || target.matches("button")) menu.open = false;
    });
    onbeforeunload = event => { if (this.edits.unsaved && !this.edits.kept) event.preventDefault(); };
  }

  refresh() {
    this.panel.update();
    this.list.update();
    byId("undo").disabled = !this.edits.done;
    byId("redo").disabled = this.edits.done === this.edits.steps.length;
    showCard(this);
    this.stage.restyle();
  }

  drawMarks(painter) {
    const { plan, list, tool, selected, pointed, band } = this, { x, y } = painter.camera;
    if (tool) tool.draw(painter);
    else {
      const framed = this.copies.length || !list.terms.length ? this.copies : list.items;
      painter.frames(framed.slice(0, MOST_FRAMES), 1.2, 6);
      if (pointed && pointed !== selected) painter.mark(pointed, false);
      if (selected) painter.mark(selected, true);
    }
    if (band) painter.cased([cornersOf(band)], true, 1);
    painter.scaleBar(plan.scaleOf(plan.plans.find(view => overlap(view.box, [x, y, x, y]))?.id).metres);
  }

  say(text) {
    byId("message").textContent = text;
    clearTimeout(this.saying);
    this.saying = setTimeout(() => { byId("message").textContent = ""; }, MESSAGE_MS);
  }

  select(item) {
    Object.assign(this, { selected: item, cardOpen: true, tool: null, copies: [] });
    this.list.scrollTo(item);
    showCard(this);
    this.stage.remark();
  }

  visit(item) {
    this.select(item);
    this.stage.flyTo(item, this.free);
  }

  /** One level back: out of the tool, then the card closed, then the mark gone. The place in the list stays. */
  back() {
    if (this.tool) return this.use(null);
    if (!this.cardOpen) this.select(null);
    this.cardOpen = false;
    showCard(this);
  }

  use(tool) {
    Object.assign(this, { tool, pointed: null });
    showCard(this);
    this.stage.remark();
  }

  point(item) {
    if (item === this.pointed) return;
    this.pointed = item;
    this.stage.remark();
  }

  get boxes() { return Boolean(this.tool?.boxes); }

  hover(at) {
    const symbol = at && !this.tool ? this.look.symbolAt(...at) : null;
    this.stage.overlay.style.cursor = this.tool ? "crosshair" : symbol ? "pointer" : "";
    this.stage.overlay.title = symbol ? `${symbol.name} ${symbol.id}` : "";
    this.point(symbol);
  }

  tap(at) {
    if (this.tool) {
      this.tool.tap(at);
      return this.use(this.tool);
    }
    this.select(this.look.itemAt(...at));
    this.list.follow(this.selected);
    if (this.selected) this.stage.uncover(this.selected, this.free);
  }

  stretch(box) {
    if (box === this.band) return;
    this.band = box;
    this.stage.remark();
  }

  enclose(box) {
    this.tool?.enclose(box);
    this.use(this.tool);
  }

  /** `parts` are then selected; without them, what was selected stays so. */
  edit(step, parts = null) {
    this.edits.add(step);
    this.replan(parts);
  }

  travel(by) {
    this.edits.move(by);
    this.replan();
  }

  replan(parts = null) {
    const plan = this.look.plan = new Plan(this.sheet, this.edits.present);
    const selected = parts ? plan.itemOf(parts) : this.selected && plan.now(this.selected);
    Object.assign(this, { selected, pointed: null, tool: null, copies: [], cardOpen: this.cardOpen || Boolean(parts) });
    byId("message").textContent = "";
    this.refresh();
  }

  /** Give each part its class, which is made if it is new. */
  label(parts, select = true) {
    const kinds = new Map([...grouped(parts, part => part.name)].map(([name, [{ rows }]]) => [name, this.plan.kindOf(name) ?? this.newClass(name, rows)]));
    const named = parts.map(({ name, rows }) => ({ name: kinds.get(name).name, rows }));
    const classes = [...kinds.values()].filter(kind => kind.name !== BACKGROUND).map(({ name, thing, colour, radius }) => ({ name, thing, colour, radius }));
    for (const { name } of classes) this.look.hidden.delete(this.lastClass = name);
    const labels = named.map(({ name, rows }) => ({ class: name, primitives: rows.map(row => this.sheet.id[row]) }));
    this.edit({ classes, labels }, select ? named : null);
  }

  newClass(name, rows) {
    const { plan, sheet } = this, metres = spanOf(sheet.boxAround(rows)) * plan.scaleOf(sheet.view[rows[0]]).metres;
    const colour = sheet.spareColours[plan.classes.length % sheet.spareColours.length];
    return { name, thing: true, colour, radius: Math.max(0.1, Math.min(1.6, Number((metres / 2).toFixed(1)))) };
  }

  /** Make every copy of the selection what the selection now is. */
  spread() {
    const parts = partsOf(this.selected), { found, inside } = new Copies(this.plan, parts.map(part => part.rows));
    if (found.length) {
      this.label([...parts, ...found.flatMap(copy => copy.map((rows, i) => ({ name: parts[i].name, rows })))], false);
      this.select(this.plan.itemOf(parts));
      this.copies = found.map(copy => ({ box: this.sheet.boxAround(copy.flat()) }));
    }
    const made = found.length ? `${counted(found.length, "copy", "copies")} made ${[...new Set(parts.map(part => part.name))].join(" and ")}.` : "It has no copy in the plans.";
    this.say(made + (inside ? ` Left alone: ${number(inside)} inside larger symbols.` : ""));
  }

  saveEdits() {
    download(`${this.sheet.stem}.edits.json`, "application/json", this.edits.text());
    this.edits.markSaved();
    this.panel.update();
    this.say("Saved. Run cadvision spot again, with --edits and that file.");
  }
}

const app = new App(JSON.parse(byId("data").textContent));
