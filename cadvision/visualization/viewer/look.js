/** A score as it is printed, so that what reads 0.90 passes at 0.90. */
const shownScore = symbol => Math.round(100 * symbol.score) / 100;

/** What the user has chosen to see of the present plan, and what of that lies under a point. */
class Look {
  constructor(plan) {
    Object.assign(this, { plan, hidden: new Set(), minScore: 0, colourBy: "class" });
    this.layers = { page: Boolean(plan.sheet.paper), text: !plan.sheet.paper, rooms: true, walls: true };
  }

  passes(symbol) { return shownScore(symbol) >= this.minScore; }

  shows(symbol) { return !this.hidden.has(symbol.name); }

  showsRow(row) { return !this.hidden.has(this.plan.classes[this.plan.label[row]].name); }

  /** The golden angle keeps the hues of symbols with near numbers apart. */
  colourOf(symbol) {
    return this.colourBy === "class" ? this.plan.kindOf(symbol.name).colour : `hsl(${(symbol.id * 137.508) % 360} 75% 43%)`;
  }

  /** The symbol whose line is nearest, or else the smallest one around the point. */
  symbolAt(x, y, reach) {
    const { plan } = this, box = around(x, y, reach), near = plan.symbols.filter(symbol => overlap(symbol.box, box) && this.shows(symbol));
    const feet = near.flatMap(symbol => symbol.rows).filter(row => plan.sheet.meets(row, box)).map(row => plan.sheet.footOn(row, x, y));
    const foot = least(feet, ({ distance }) => distance);
    if (foot?.distance < reach) return plan.symbolOf(foot.row);
    return least(near.filter(symbol => encloses([symbol.corners], x, y)), symbol => areaOf(symbol.box));
  }

  rowAt(x, y, reach, wanted = row => this.showsRow(row)) { return this.plan.sheet.near(x, y, reach, wanted)[0]?.row ?? null; }

  /** A symbol, or else a line, a room, or one of several views. */
  itemAt(x, y, reach) {
    const { plan } = this, symbol = this.symbolAt(x, y, reach), row = symbol ? null : this.rowAt(x, y, reach);
    if (symbol || row !== null) return symbol ?? plan.itemAt([row]);
    return (this.layers.rooms ? plan.roomAt(x, y) : null) ?? least(this.outlinedViews.filter(view => overlap(view.box, [x, y, x, y])), view => areaOf(view.box));
  }

  get outlinedViews() { return this.plan.views.length === 1 && this.plan.plans.length ? [] : this.plan.views; }
}
