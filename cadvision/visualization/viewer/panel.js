const ROW_PIXELS = 24;
const byId = id => document.getElementById(id);

/** Strings among the children become text nodes, so a user's name is never read as markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const span = (className, text) => make("span", { className, title: text }, text);
const dot = colour => make("span", { className: "dot", style: `background: ${colour}` });
const number = (value, digits = 0) => value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** The legend, the list of symbols, the details and the buttons. */
class Panel {
  constructor(plan) {
    this.plan = plan;
    this.stage = new Stage(plan, target => this.select(target));
    this.doubtfulFirst = false;
    this.kinds = [...plan.classes.slice(1), plan.classes[0]].filter(kind => kind.loose.length || kind.symbols.length);
    byId("legend").append(...this.kinds.map(kind => this.legendRow(kind)));
    byId("warnings").append(...plan.warnings.map(warning => make("p", {}, warning)));
    this.listen();
    this.update();
  }

  legendRow(kind) {
    kind.toggle = make("input", { type: "checkbox", style: `accent-color: ${kind.colour}` });
    kind.toggle.onchange = () => this.showKinds(other => other === kind ? kind.toggle.checked : other.shown);
    kind.amount = make("span", { className: "amount", title: kind.thing ? "Count" : "Length of drawn line" });
    const only = make("button", { className: "only", onclick: () => this.showKinds(other => other === kind || !other.thing && other.shown) }, "only");
    return make("label", { className: "row" }, kind.toggle, span("name", kind.name), only, kind.amount);
  }

  showKinds(wanted) {
    for (const kind of this.kinds) kind.shown = wanted(kind);
    this.update();
  }

  listen() {
    const { plan, stage } = this;
    byId("score").oninput = event => { plan.minScore = Number(event.target.value); this.update(); };
    for (const choice of document.getElementsByName("colour")) {
      choice.onchange = () => { plan.colourBy = choice.value; this.update(); };
    }
    byId("order").onclick = () => { this.doubtfulFirst = !this.doubtfulFirst; this.update(); };
    byId("show-all").onclick = () => this.showKinds(() => true);
    byId("list").onscroll = () => this.fillList();
    new ResizeObserver(() => this.fillList()).observe(byId("list"));
    const keys = {
      "+": byId("zoom-in").onclick = () => stage.move(1.6),
      "-": byId("zoom-out").onclick = () => stage.move(1 / 1.6),
      f: byId("fit").onclick = () => stage.fly(stage.whole()),
      Escape: () => this.select(null),
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
    };
    onkeydown = event => {
      const action = keys[event.key] ?? keys[event.key.toLowerCase()];
      const forControl = event.key.startsWith("Arrow") && ["range", "radio"].includes(event.target.type);
      if (!action || forControl || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    };
  }

  update() {
    const { plan, stage } = this;
    for (const kind of this.kinds) {
      kind.toggle.checked = kind.shown;
      const count = kind.symbols.filter(symbol => plan.passes(symbol)).length;
      kind.amount.textContent = kind.thing ? number(count) : kind === plan.classes[0] ? "" : `${number(kind.metres, 1)} m`;
    }
    this.listed = this.kinds.flatMap(kind => kind.symbols).filter(symbol => plan.shows(symbol));
    if (this.doubtfulFirst) this.listed.sort((a, b) => a.score - b.score);
    const share = this.listed.length < plan.symbols.length ? `${number(this.listed.length)} of ` : "";
    byId("summary").textContent = `${share}${number(plan.symbols.length)} symbols · ${number(plan.count)} primitives`;
    byId("order").textContent = this.doubtfulFirst ? "sort by class" : "least sure first";
    byId("score-value").textContent = plan.minScore.toFixed(2);
    const kept = stage.selected && (stage.selected.box ? plan.shows(stage.selected) : stage.selected.kind.shown);
    this.select(kept ? stage.selected : null);
    stage.restyle();
  }

  /** Only the rows in sight exist, however many symbols there are. */
  fillList() {
    const list = byId("list"), first = Math.max(0, Math.floor(list.scrollTop / ROW_PIXELS) - 5);
    const rows = this.listed.slice(first, first + list.clientHeight / ROW_PIXELS + 12).map(symbol => make(
      "button",
      { symbol, className: symbol === this.stage.selected ? "row selected" : "row", onclick: () => this.visit(symbol),
        onpointerenter: () => this.stage.hover(symbol), onpointerleave: () => this.stage.hover(null) },
      dot(this.plan.colourOf(symbol)), span("name", `${symbol.class} ${symbol.id}`), span("amount", symbol.score.toFixed(2))));
    Object.assign(byId("rows").style, { height: `${this.listed.length * ROW_PIXELS}px`, paddingTop: `${first * ROW_PIXELS}px` });
    const focused = document.activeElement.symbol;
    byId("rows").replaceChildren(...rows);
    rows.find(row => row.symbol === focused)?.focus({ preventScroll: true });
  }

  step(by) {
    const next = this.listed[this.listed.indexOf(this.stage.selected) + by];
    if (next) this.visit(next);
  }

  visit(symbol) {
    this.select(symbol);
    this.stage.flyToSymbol(symbol);
  }

  select(target) {
    this.stage.selected = target;
    this.stage.highlight();
    const list = byId("list"), top = this.listed.indexOf(target) * ROW_PIXELS;
    if (top >= 0) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_PIXELS - list.clientHeight));
    this.fillList();
    byId("details").hidden = !target;
    if (!target) return;
    const facts = Object.entries(this.facts(target)).filter(([, value]) => value);
    byId("details").replaceChildren(
      make("h3", {}, dot(target.kind.colour), span("name", target.box ? `${target.class} ${target.id}` : target.kind.name),
        make("button", { title: "Close (Esc)", onclick: () => this.select(null) }, "×")),
      make("dl", {}, ...facts.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])));
  }

  facts(target) {
    const plan = this.plan, [row] = target.rows;
    if (!target.box) return { Length: `${number(plan.metres[row], 2)} m`, Layer: plan.layers[plan.layer[row]] };
    const some = names => names.slice(0, 12).join(", ") + (names.length > 12 ? ` and ${names.length - 12} more` : "");
    return {
      Score: target.score.toFixed(2),
      Size: `${number(target.width_m, 2)} × ${number(target.depth_m, 2)} m`,
      Rotation: `${target.rotation_deg}°`,
      Centre: `x ${target.x_m.toFixed(2)} m, y ${target.y_m.toFixed(2)} m`,
      Primitives: number(target.rows.length),
      Layers: some(target.layers),
      Blocks: some(target.blocks),
      Handles: some(target.handles),
    };
  }
}

const panel = new Panel(new Plan(JSON.parse(byId("data").textContent)));
