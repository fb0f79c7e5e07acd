/** A formula at the start of a cell, also where a locale splits cells at semicolons; or a handle such as 1E5. */
const MISREAD = /(?:^|(?<=[;\t\r\n]))(?=\s*[-=+@])|^(?=\d+[eE]\d+$)/g;

/** The corrected tables as they are counted on the screen: the columns, and a record for each row. */
const TABLES = {
  symbols: {
    columns: ["id", "class", "x_m", "y_m", "width_m", "depth_m", "rotation_deg", "score", "handles", "layers", "blocks", "opening_m", "mark", "hinge", "rooms"],
    records: ({ plan, look }) => plan.symbols.filter(symbol => look.passes(symbol)).map(symbol => plan.recordOf(symbol)),
  },
  totals: {
    columns: ["class", "count", "drawn_line_length_m"],
    records: ({ plan, look }) => plan.plans.flatMap(view => plan.totals(view, symbol => look.passes(symbol))
      .map(({ kind, count, metres }) => ({ view: view.id, class: kind.name, ...(kind.thing ? { count } : { drawn_line_length_m: metres }) }))),
  },
  schedule: {
    columns: ["mark", "class", "opening_m", "count"],
    records: ({ plan, look }) => plan.plans.flatMap(view => plan.scheduleOf(plan.symbols.filter(symbol => symbol.view === view.id && look.passes(symbol)))
      .map(row => ({ view: view.id, mark: row.mark, class: row.name, opening_m: row.opening_m || null, count: row.symbols.length }))),
  },
  rooms: { columns: ["id", "number", "name", "area_m2", "perimeter_m", "printed_area_m2", "outdoor"], records: ({ plan }) => plan.rooms },
  walls: { columns: ["outer", "glazed", "thickness_m", "length_m", "net_length_m"], records: ({ plan }) => plan.walls },
};

/** An apostrophe tells a spreadsheet that text follows. */
function cell(value) {
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  const text = [value ?? ""].flat().join(" | ").replace(MISREAD, "'");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Excel reads UTF-8 only behind a byte order mark. */
function saveTable(app, name) {
  const { plan, sheet: { source, page, stem } } = app, { columns, records } = TABLES[name];
  const rows = records(app).map(record => {
    const { name: unit, reason, doubt } = plan.scaleOf(record.view), scale = unit.includes(":") ? `scale ${unit}` : unit;  // 1:50 would be read as a time.
    return [source, ...columns.map(column => record[column]), page, plan.views[record.view].name, scale, reason, !doubt];
  });
  const lines = [["file", ...columns, "page", "plan", "scale", "scale_reason", "scale_is_sure"], ...rows].map(row => row.map(cell).join(","));
  download(`${stem}.corrected.${name}.csv`, "text/csv", `\ufeff${lines.join("\r\n")}\r\n`);
}
