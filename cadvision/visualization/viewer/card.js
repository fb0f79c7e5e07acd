const NEW_CLASS = "", UNMEASURED = "not measured";

const submit = (text, ready) => make("button", { className: "main", disabled: !ready }, text);
const form = (done, ...children) => make("form", { onsubmit: event => { event.preventDefault(); done(); } }, ...children);

/** A list of the classes, whose last entry opens a field for a new one. `onChoice` gets a listed class at once. */
function classChooser(plan, name, onChoice = () => {}) {
  const field = make("input", { ariaLabel: "Name of the new class", placeholder: "Its name, such as socket", maxLength: 60, required: true });
  const names = plan.classes.map(kind => kind.name), list = make("select", { ariaLabel: "Class" }, ...names.map(known => option(known)), option(NEW_CLASS, "New class…"));
  const showField = () => { field.hidden = field.disabled = list.value !== NEW_CLASS; };
  list.value = names.includes(name) ? name : NEW_CLASS;
  showField();
  list.onchange = () => {
    showField();
    if (field.hidden) onChoice(list.value);
    else field.focus();
  };
  return {
    element: make("div", { className: "chooser" }, list, field),
    get name() { return list.value || field.value.trim().replace(/\s+/g, " "); },
  };
}

/** What the card holds for each type of item: a title, a colour, controls and facts. */
const CARDS = {
  symbol(app, symbol) {
    const { format } = app.sheet, record = app.plan.recordOf(symbol), unmeasured = !record.opening_m && app.plan.kindOf(symbol.name).opening;
    const actions = [
      button("Confirm", () => app.label(partsOf(symbol)), { title: "It is right as it is (C)", disabled: Boolean(symbol.edited) }),
      button("Split", () => app.use(new SplitTool(app, symbol)), { disabled: symbol.rows.length < 2 }),
      button("Join", () => app.use(new PickTool(app, symbol))),
    ];
    return {
      title: `${symbol.name} ${symbol.id}`, colour: app.look.colourOf(symbol), controls: labelControls(app, symbol, actions),
      facts: {
        Score: symbol.edited ? "set by you" : shownScore(symbol).toFixed(2) + (app.look.passes(symbol) ? "" : ", under the threshold, so not counted"),
        Mark: record.mark,
        Opening: record.opening_m ? format.size(record.opening_m) : unmeasured && UNMEASURED,
        Hinge: record.hinge,
        Size: !record.opening_m && `${format.size(record.width_m)} × ${format.size(record.depth_m)}`,
        Rooms: some(record.rooms),
        Plan: app.plan.views.length > 1 && app.plan.views[symbol.view]?.name,
        Rotation: `${record.rotation_deg}°`,
        Centre: `x ${record.x_m.toFixed(2)} m, y ${record.y_m.toFixed(2)} m`,
        Primitives: number(symbol.rows.length), Layers: some(record.layers), Blocks: some(record.blocks), Handles: some(record.handles),
      },
    };
  },

  lines(app, item) {
    const { plan, sheet } = app, { parts, rows } = item, names = [...new Set(parts.map(part => part.name))];
    return {
      title: parts.length > 1 ? `${parts.length} parts: ${names.join(", ")}` : names[0], colour: plan.kindOf(names[0]).colour,
      help: !plan.counts(item.view) && "This lies outside the plans, so it is not counted. It can still be the example for All like it.",
      controls: labelControls(app, item, []),
      facts: {
        Length: sheet.format.size(plan.metresOf(rows)), Primitives: rows.length > 1 && number(rows.length),
        Layers: some(sheet.namesOf(rows, sheet.layer, sheet.layers)), Handles: some(sheet.namesOf(rows, sheet.entity, sheet.handles)),
      },
    };
  },

  room(app, room) {
    const { plan, sheet } = app, { format } = sheet, field = make("input", { ariaLabel: "Room name", placeholder: "Its name", value: room.name, maxLength: 200 });
    const rename = () => app.edit({ rooms: [{ point: sheet.toFile(...room.point), name: field.value.trim() }] });
    const held = grouped(plan.symbols.filter(symbol => app.look.passes(symbol) && plan.roomsOf(symbol).includes(room)), symbol => symbol.name);
    return {
      title: room.title, controls: [form(rename, field, submit("Rename", true))],
      help: room.differs && `The drawing prints ${format.area(room.printed_area_m2)} here. Check the room's outline and the scale.`,
      facts: {
        Area: format.area(room.area_m2) + (room.outdoor ? ", not in the floor area" : ""), Perimeter: format.length(room.perimeter_m), Plan: plan.views.length > 1 && plan.views[room.view].name,
        ...Object.fromEntries([...held].map(([name, same]) => [name, number(same.length)])),
      },
    };
  },

  schedule: ({ plan, sheet }, row) => ({
    title: `${row.mark} ${row.name}`.trim(), colour: plan.kindOf(row.name).colour,
    facts: { Opening: row.opening_m ? sheet.format.size(row.opening_m) : UNMEASURED, Count: number(row.symbols.length), Symbols: some(row.symbols.map(symbol => symbol.id)) },
  }),

  walls(app, walls) {
    const { format } = app.sheet;
    return {
      title: wallsName(walls, format), colour: walls.outer ? OUTER_WALL : INNER_WALL,
      facts: { Length: format.length(walls.length_m), "Less openings": format.length(walls.net_length_m), Runs: number(walls.runs.length), Plan: app.plan.views[walls.view].name },
    };
  },

  view(app, view) {
    const { plan } = app, scale = plan.scaleOf(view.id), turn = () => app.edit({ views: [{ bbox: view.bbox, kind: view.counted ? "other" : "plan" }] });
    return {
      title: view.name,
      help: view.unread ? "Its symbols are found when you run spot --edits." : view.counted ? scale.doubt : "This is not taken for a floor plan, so nothing in it is counted.",
      controls: [button(view.counted ? "Leave it out" : "Count it as a plan", turn)],
      facts: view.counted && { Scale: `${scale.name}, ${scale.reason}`, ...Object.fromEntries(amountsOf(app, view).map(({ name, amount }) => [name, amount])) },
    };
  },

  text: (app, { text }) => ({ title: "Text", help: text }),
};

function labelControls(app, item, more) {
  const parts = partsOf(item), rename = name => name && app.label(parts.map(({ rows }) => ({ name, rows })));
  const chooser = classChooser(app.plan, parts[0].name, rename);
  const reject = button("Reject", () => rename(BACKGROUND), { title: "Make it background (Delete)", disabled: parts.every(part => part.name === BACKGROUND) });
  const spread = button("All like it", () => app.spread(), { title: "Make every copy of this block or shape what this one now is (A)" });
  return [form(() => rename(chooser.name), chooser.element, make("button", { className: "main for-field" }, "Add")), make("div", { className: "actions" }, ...more, reject, spread)];
}

function wallsName({ outer, glazed, thickness_m }, format) {
  if (glazed) return `${outer ? "outer" : "inner"} curtain walls`;
  return `${outer ? "outer" : "inner"} walls, ${thickness_m ? format.thickness(thickness_m) : "single line"}`;
}

/** The totals of one view or of all, as text: each class, then the walls and the floor. */
function amountsOf({ plan, look, sheet: { format } }, view) {
  const here = items => items.filter(item => !view || item.view === view.id), walls = here(plan.walls), rooms = here(plan.rooms);
  return [
    ...plan.totals(view, symbol => look.passes(symbol)).map(({ kind, count, metres }) =>
      ({ kind, name: kind.name, amount: kind.thing ? number(count) : `${format.length(metres)} drawn` })),
    walls.length && { layer: "walls", name: "wall centre lines", amount: format.length(sum(walls, same => same.length_m)) },
    rooms.length && { layer: "rooms", name: counted(rooms.length, "room"), amount: format.area(sum(rooms, room => room.outdoor ? 0 : room.area_m2)) },
  ].filter(Boolean);
}

function showCard(app) {
  const { tool, selected } = app, card = byId("details");
  card.hidden = !(tool || selected && app.cardOpen);
  if (card.hidden) return;
  const { title, colour, help, controls = [], facts } = tool ? tool.card() : CARDS[selected.type](app, selected);
  const steps = tool ? [] : [["↑", "Previous", -1], ["↓", "Next", 1]].map(([sign, name, by]) => button(sign, () => app.list.step(by), { title: `${name} in the list`, ariaLabel: name }));
  const close = button("×", () => app.back(), { title: `${tool ? "Cancel" : "Close"} (Esc)`, ariaLabel: tool ? "Cancel" : "Close" });
  const focused = card.contains(document.activeElement) && document.activeElement;
  card.replaceChildren(make("div", {},
    make("h3", {}, colour && dot(colour), span("name", title), ...steps, close), help && make("p", {}, help), ...controls,
    make("dl", {}, ...Object.entries(facts || {}).flatMap(([name, value]) => value ? [make("dt", {}, name), make("dd", {}, value)] : []))));
  const again = element => element === focused || element.matches("button") && element.textContent === focused.textContent;
  if (focused) [...card.querySelectorAll("button, input, select")].find(again)?.focus({ preventScroll: true });
}
