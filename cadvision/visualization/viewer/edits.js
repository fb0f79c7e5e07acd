/**
 * The corrections, with undo and redo, kept in the browser between visits.
 * `present` has the form of the edits file. A step has any of its keys, and outranks what came before.
 */
class Edits {
  constructor(sheet) {
    this.sheet = sheet;
    this.key = `cadvision edits ${sheet.edits.format} ${sheet.edits.drawing} ${sheet.edits.outlines}`;
    this.restart();
    try {
      this.restore(JSON.parse(localStorage.getItem(this.key)));
    } catch {
      this.restart();
    }
  }

  restart() { Object.assign(this, { steps: [], states: [this.sheet.edits], done: 0, saved: 0, kept: true }); }

  /** A page that was written with other edits has the saved steps in it already, or was meant not to. */
  restore(stored) {
    if (!stored) return;
    const samePage = stored.start === this.sheet.editsDigest;
    for (const step of samePage ? stored.steps : stored.steps.slice(Math.max(0, stored.saved), stored.done)) this.push(step);
    if (samePage) Object.assign(this, { done: stored.done, saved: stored.saved });
  }

  get present() { return this.states[this.done]; }

  get unsaved() { return this.done !== this.saved; }

  add(step) { this.push(step); this.keep(); }

  /** Undo with -1, and redo with 1. */
  move(by) {
    if (this.states[this.done + by]) this.done += by;
    this.keep();
  }

  markSaved() { this.saved = this.done; this.keep(); }

  push(step) {
    if (this.saved > this.done) this.saved = -1;
    this.steps.splice(this.done, Infinity, step);
    this.states.splice(this.done + 1, Infinity, this.merged(this.present, step));
    this.done++;
  }

  keep() {
    const { steps, done, saved } = this;
    try {
      localStorage.setItem(this.key, JSON.stringify({ start: this.sheet.editsDigest, steps, done, saved }));
      this.kept = true;
    } catch {
      this.kept = false;
    }
  }

  merged(before, { metres_per_unit, views = [], classes = [], labels = [], rooms = [] }) {
    const sheet = this.sheet, taken = new Set(labels.flatMap(entry => entry.primitives));
    const length = ids => sum(ids, id => sheet.lengths[sheet.rowOf[id]]);
    const known = new Map([...before.classes, ...classes].map(kind => [kind.name, kind]));
    const left = before.labels.flatMap(entry => {
      const primitives = entry.primitives.filter(id => !taken.has(id));
      if (primitives.length === entry.primitives.length) return [entry];
      const scrap = known.get(entry.class)?.thing && length(primitives) < sheet.keptShare * length(entry.primitives);
      return primitives.length ? [{ class: scrap ? BACKGROUND : entry.class, primitives }] : [];
    });
    const latest = (entries, key) => [...grouped(entries, entry => String(entry[key])).values()].map(same => Object.assign({}, ...same));
    return {
      ...before,
      metres_per_unit: metres_per_unit ?? before.metres_per_unit,
      views: latest([...before.views, ...views], "bbox"),
      classes: [...known.values()],
      labels: [...left, ...labels],
      rooms: latest([...before.rooms, ...rooms], "point"),
    };
  }

  /** The edits file, with a line for each entry. */
  text() {
    const { source, page, pages } = this.sheet, used = new Set(this.present.labels.map(entry => entry.class));
    const content = { ...this.present, source, page, pages, classes: this.present.classes.filter(kind => used.has(kind.name)) };
    const value = item => item?.map && item.length ? `[\n  ${item.map(entry => JSON.stringify(entry)).join(",\n  ")}\n ]` : JSON.stringify(item);
    return `{\n${Object.entries(content).map(([key, item]) => ` "${key}": ${value(item)}`).join(",\n")}\n}\n`;
  }
}
