/** For each tab: its items, the words that a search may find in or equal to one, and its row. */
const TABS = {
  Symbols: {
    items({ plan, look }, doubtfulFirst) {
      const order = new Map(plan.classes.map((kind, label) => [kind.name, label]));
      return plan.symbols.filter(symbol => look.shows(symbol))
        .sort((a, b) => doubtfulFirst ? a.score - b.score : order.get(a.name) - order.get(b.name));
    },
    words: ({ plan }, symbol) => [symbol.name, symbol.record?.mark, ...plan.roomsOf(symbol).map(room => room.title)],
    keys: ({ sheet }, symbol) => [symbol.id, ...sheet.namesOf(symbol.rows, sheet.entity, sheet.handles)],
    row({ plan, look, sheet }, symbol) {
      if (symbol.type === "lines") return { name: `${symbol.parts[0].name}, by handle`, amount: counted(symbol.rows.length, "line") };
      const opening = plan.openingOf(symbol), note = [opening?.mark, opening && sheet.format.size(opening.opening_m)].filter(Boolean).join(" · ");
      return { colour: look.colourOf(symbol), name: `${symbol.name} ${symbol.id}`, note, amount: symbol.edited ? "✓" : shownScore(symbol).toFixed(2), faint: !look.passes(symbol) };
    },
  },
  Schedule: {
    items: ({ plan, look, scope }) => plan.scheduleOf(plan.symbols.filter(symbol => look.passes(symbol) && (!scope || symbol.view === scope.id))),
    words: (app, row) => [row.mark, row.name],
    row: ({ plan, sheet }, row) => ({ colour: plan.kindOf(row.name).colour, name: `${row.mark} ${row.name}`.trim(),
                                      note: row.opening_m ? sheet.format.size(row.opening_m) : UNMEASURED, amount: `× ${number(row.symbols.length)}` }),
  },
  Rooms: {
    items: ({ plan }) => plan.rooms, words: (app, room) => [room.title], keys: (app, room) => [room.id],
    row: ({ sheet }, room) => ({ name: room.title, note: room.differs ? "≠ printed" : room.outdoor && "outdoor", amount: sheet.format.area(room.area_m2) }),
  },
  Walls: {
    items: ({ plan }) => plan.walls, words: ({ sheet }, walls) => [wallsName(walls, sheet.format)],
    row: ({ plan, sheet: { format } }, walls) => ({ colour: walls.outer ? OUTER_WALL : INNER_WALL, name: wallsName(walls, format),
                                                    note: plan.plans.length > 1 && plan.views[walls.view].name, amount: format.length(walls.length_m) }),
  },
  Views: {
    items: ({ plan }) => plan.views, words: (app, view) => [view.name],
    row: ({ plan, look }, view) => ({ name: view.name, faint: !view.counted,
      amount: view.counted ? counted(plan.symbols.filter(symbol => symbol.view === view.id && look.passes(symbol)).length, "symbol") : "not counted" }),
  },
  Text: { items: ({ sheet }) => sheet.texts, words: (app, { text }) => [text], row: (app, { text }) => ({ name: text }) },
};

/** The tabs, the search and the list, and the user's place in it. */
class List {
  constructor(app) {
    Object.assign(this, { app, tab: "Symbols", doubtfulFirst: false, items: [], trail: [], place: -1 });
    byId("search").oninput = () => this.rearrange(true);
    byId("search").onkeydown = event => { if (event.key === "Enter") this.step(1); };
    byId("order").onclick = () => { this.doubtfulFirst = !this.doubtfulFirst; this.rearrange(); };
    byId("list").onscroll = () => this.fill();
    new ResizeObserver(() => this.fill()).observe(byId("list"));
  }

  get terms() { return byId("search").value.toLowerCase().split(/\s+/).filter(Boolean); }

  get rowHeight() { return parseFloat(getComputedStyle(document.body).getPropertyValue("--row")); }

  found(name) {
    const { app, terms } = this, { items, words, keys = () => [] } = TABS[name], scope = name === "Views" ? null : app.scope;
    const all = items(app, this.doubtfulFirst).filter(item => !scope || (item.view ?? scope.id) === scope.id);
    if (!terms.length) return all;
    const matches = all.filter(item => {
      const text = words(app, item).join(" ").toLowerCase();
      return terms.every(term => text.includes(term) || keys(app, item).some(key => String(key).toLowerCase() === term));
    });
    return name === "Symbols" && terms.length === 1 ? [...matches, ...this.linesWithHandle(terms[0])] : matches;
  }

  linesWithHandle(term) {
    const { plan, sheet } = this.app, entity = sheet.handles.indexOf(term.toUpperCase());
    const rows = entity < 0 ? [] : sheet.rowsWhere(row => sheet.entity[row] === entity && plan.owner[row] < 0);
    return rows.length ? [plan.itemAt(rows)] : [];
  }

  update(anyTab = false) {
    const found = Object.fromEntries(Object.keys(TABS).map(name => [name, this.found(name)])), searching = this.terms.length > 0;
    if (anyTab && !found[this.tab].length) this.tab = Object.keys(TABS).find(name => found[name].length) ?? this.tab;
    this.items = found[this.tab];
    const names = Object.keys(TABS).filter(name => name === this.tab || found[name].length), focused = byId("tabs").contains(document.activeElement);
    byId("tabs").replaceChildren(...names.map(name => button(name, () => { this.tab = name; this.rearrange(); }, { ariaPressed: String(name === this.tab) })));
    if (focused) byId("tabs").children[names.indexOf(this.tab)].focus();
    Object.assign(byId("order"), { textContent: this.doubtfulFirst ? "sort by class" : "least sure first", hidden: this.tab !== "Symbols" });
    byId("found").textContent = searching ? counted(this.items.length, "match", "matches") : "";
    this.fill();
  }

  /** Another order or another set of items: stepping starts again from the top. */
  rearrange(anyTab = false) {
    this.update(anyTab);
    Object.assign(this, { trail: this.items, place: -1 });
    byId("list").scrollTop = 0;
    this.fill();
    this.app.stage.remark();
  }

  /** Take the user's place from an item that they chose. */
  follow(item) {
    const place = this.items.indexOf(item);
    if (place >= 0) Object.assign(this, { trail: this.items, place });
  }

  /** Steps go along the list as it was when the place was taken, since a correction moves a symbol in it. */
  step(by) {
    const { plan, selected } = this.app, listed = new Set(this.items);
    if (this.place < 0 || this.tab === "Schedule") this.trail = this.items;
    for (let place = this.place + by; this.trail[place]; place += by) {
      const was = this.trail[place], item = listed.has(was) ? was : was.rows ? plan.symbolOf(was.rows[0]) : plan.now(was);
      if (!listed.has(item) || item === selected && this.place >= 0) continue;
      this.place = place;
      return this.app.visit(item);
    }
  }

  scrollTo(item) {
    const list = byId("list"), top = this.items.indexOf(item) * this.rowHeight;
    if (top >= 0) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + this.rowHeight - list.clientHeight));
    this.fill();
  }

  /** Only the rows in sight exist, however many items there are. */
  fill() {
    const { app, rowHeight } = this, list = byId("list"), first = Math.max(0, Math.floor(list.scrollTop / rowHeight) - 5);
    const rows = this.items.slice(first, first + list.clientHeight / rowHeight + 12).map(item => {
      const { colour, name, note, amount, faint } = TABS[this.tab].row(app, item);
      const events = { onclick: () => { this.follow(item); app.visit(item); }, onpointerenter: () => app.point(item), onpointerleave: () => app.point(null) };
      return make("button", { item, className: `row${item === app.selected ? " selected" : ""}${faint ? " faint" : ""}`, ...events },
        colour && dot(colour), span("name", name), note && span("note", note), amount && span("amount", amount));
    });
    Object.assign(byId("rows").style, { height: `${this.items.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` });
    const focused = document.activeElement.item;
    byId("rows").replaceChildren(...rows);
    rows.find(row => row.item === focused)?.focus({ preventScroll: true });
  }
}
