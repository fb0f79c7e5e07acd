const LIVE_POINTS = 12000;  // More than this in view are not redrawn in motion: the last picture is moved instead.
const POINTS_A_STROKE = 400;  // Browsers stroke many short paths much faster than one long one.
const SETTLE_MS = 120, FLIGHT_MS = 450, REACH_PIXELS = 6;

/** The canvases, the camera and the gestures. A view is the point at the centre, and pixels per metre. */
class Stage {
  constructor(plan, onPick) {
    this.plan = plan;
    this.canvas = document.getElementById("plan");
    this.overlay = document.getElementById("overlay");
    this.still = { canvas: document.createElement("canvas") };
    this.overview = { canvas: document.createElement("canvas") };
    this.selected = this.hovered = null;
    this.resize();
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    this.listen(onPick);
  }

  resize() {
    const width = Math.max(1, this.canvas.clientWidth), height = Math.max(1, this.canvas.clientHeight);
    if (width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    for (const canvas of [this.canvas, this.overlay, this.still.canvas, this.overview.canvas]) {
      canvas.width = width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
    }
    this.view ??= this.whole();
    this.still.view = null;
    this.restyle();
  }

  whole() { return { x: 0, y: 0, zoom: Math.min(this.width / this.plan.size[0], this.height / this.plan.size[1]) }; }

  toPlan(x, y) {
    const view = this.view;
    return [view.x + (x - this.width / 2) / view.zoom, view.y + (y - this.height / 2) / view.zoom];
  }

  /** Call when colours or filters change. */
  restyle() {
    this.overview.view = null;
    this.show(this.view);
  }

  show(view) {
    this.view = view;
    clearTimeout(this.settling);
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (!this.still.view || this.pointsIn(this.view) < LIVE_POINTS) this.paint(this.still, this.view);
      this.compose();
      this.settling = setTimeout(() => this.settle(), SETTLE_MS);
    });
  }

  settle() {
    this.paint(this.still, this.view);
    if (!this.overview.view) this.paint(this.overview, this.whole());
    this.compose();
  }

  window(view) {
    const across = this.width / 2 / view.zoom, down = this.height / 2 / view.zoom;
    return [view.x - across, view.y - down, view.x + across, view.y + down];
  }

  pointsIn(view) {
    const plan = this.plan, [x0, y0, x1, y1] = this.window(view);
    let points = 0;
    for (let row = 0; row < plan.count && points < LIVE_POINTS; row++) {
      if (plan.meets(row, x0, y0, x1, y1)) points += plan.offsets[row + 1] - plan.offsets[row];
    }
    return points;
  }

  /** A cleared context that takes the plan's coordinates. */
  begin(canvas, view) {
    const context = canvas.getContext("2d"), scale = view.zoom * canvas.width / this.width;
    context.reset();
    context.setTransform(scale, 0, 0, scale, canvas.width / 2 - view.x * scale, canvas.height / 2 - view.y * scale);
    context.lineJoin = "round";
    return context;
  }

  paint(picture, view) {
    const plan = this.plan, context = this.begin(picture.canvas, view), [x0, y0, x1, y1] = this.window(view);
    const width = Math.max(0.7, Math.min(2, view.zoom * 0.02)), grey = plan.classes[0].colour;
    const inView = plan.symbols.filter(({ box }) => box[0] <= x1 && box[1] <= y1 && box[2] >= x0 && box[3] >= y0);
    for (const kind of plan.classes.filter(kind => kind.shown)) {
      this.stroke(context, view, kind.loose, kind.colour, kind === plan.classes[0] ? 0.6 * width : width);
    }
    for (const symbol of inView.filter(symbol => symbol.kind.shown)) {
      const colour = plan.passes(symbol) ? plan.colourOf(symbol) : grey;
      if (plan.passes(symbol)) this.tint(context, symbol, colour, 0.1);
      this.stroke(context, view, symbol.rows, colour, plan.passes(symbol) ? width : 0.6 * width);
    }
    picture.view = view;
  }

  stroke(context, view, rows, colour, pixels) {
    const plan = this.plan, { points, offsets } = plan, [x0, y0, x1, y1] = this.window(view);
    let pending = 0;
    context.strokeStyle = colour;
    context.lineWidth = pixels / view.zoom;
    context.beginPath();
    for (const row of rows) {
      if (!plan.meets(row, x0, y0, x1, y1)) continue;
      const first = 2 * offsets[row], last = 2 * offsets[row + 1];
      context.moveTo(points[first], points[first + 1]);
      for (let i = first + 2; i < last; i += 2) context.lineTo(points[i], points[i + 1]);
      if ((pending += (last - first) / 2) > POINTS_A_STROKE) {
        context.stroke();
        context.beginPath();
        pending = 0;
      }
    }
    context.stroke();
  }

  tint(context, symbol, colour, alpha) {
    const corners = this.plan.corners;
    context.beginPath();
    for (let i = 8 * symbol.index; i < 8 * symbol.index + 8; i += 2) context.lineTo(corners[i], corners[i + 1]);
    context.fillStyle = colour;
    context.globalAlpha = alpha;
    context.fill();
    context.globalAlpha = 1;
  }

  /** The last sharp picture, over a coarse one of the whole plan that fills in what a move uncovers. */
  compose() {
    const context = this.begin(this.canvas, this.view);
    for (const { canvas, view } of this.still.view === this.view ? [this.still] : [this.overview, this.still]) {
      if (!view) continue;
      const [x0, y0, x1, y1] = this.window(view);
      context.clearRect(x0, y0, x1 - x0, y1 - y0);
      context.drawImage(canvas, x0, y0, x1 - x0, y1 - y0);
    }
    this.highlight();
    const decade = 10 ** Math.floor(Math.log10(140 / this.view.zoom));
    const metres = [5, 2, 1].map(step => step * decade).find(length => length * this.view.zoom <= 141);
    const bar = document.getElementById("scale");
    bar.style.width = `${metres * this.view.zoom}px`;
    bar.textContent = `${Number(metres.toPrecision(1))} m`;
  }

  highlight() {
    const context = this.begin(this.overlay, this.view);
    for (const target of [this.hovered, this.selected].filter(Boolean)) {
      const colour = target.box ? this.plan.colourOf(target) : target.kind.colour;
      if (target.box) this.tint(context, target, colour, 0.12);
      context.lineCap = "round";
      if (target === this.selected) this.stroke(context, this.view, target.rows, "#ffe27a", 9);
      this.stroke(context, this.view, target.rows, colour, 2.5);
    }
  }

  /** Scale about a point of the screen, which then moves by dx and dy. */
  move(factor, x = this.width / 2, y = this.height / 2, dx = 0, dy = 0) {
    cancelAnimationFrame(this.flight);
    const [px, py] = this.toPlan(x, y), zoom = Math.max(this.whole().zoom / 20, Math.min(20000, this.view.zoom * factor));
    this.show({ x: px - (x + dx - this.width / 2) / zoom, y: py - (y + dy - this.height / 2) / zoom, zoom });
  }

  flyToSymbol({ box: [x0, y0, x1, y1] }) {
    const zoom = Math.min(this.width, this.height) / Math.max(6, 2.5 * (x1 - x0), 2.5 * (y1 - y0));
    this.fly({ x: (x0 + x1) / 2, y: (y0 + y1) / 2, zoom });
  }

  /** Blend the two windows, so that the goal stays in sight, and rise on the way between distant ones. */
  fly(to) {
    cancelAnimationFrame(this.flight);
    const from = this.view, start = performance.now();
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : FLIGHT_MS;
    const rise = Math.max(0, Math.hypot(to.x - from.x, to.y - from.y) / this.width - 1 / Math.min(from.zoom, to.zoom));
    const step = () => {
      const time = Math.min(1, (performance.now() - start) / duration), t = (1 - Math.cos(Math.PI * time)) / 2;
      const mix = (a, b) => a + (b - a) * t, span = mix(1 / from.zoom, 1 / to.zoom) + 4 * t * (1 - t) * rise;
      this.show({ x: mix(from.x, to.x), y: mix(from.y, to.y), zoom: 1 / span });
      if (time < 1) this.flight = requestAnimationFrame(step);
    };
    step();
  }

  listen(onPick) {
    const overlay = this.overlay, pointers = new Map();
    const under = event => [...this.toPlan(event.offsetX, event.offsetY), REACH_PIXELS / this.view.zoom];
    let travel = 0;
    overlay.onpointerdown = event => {
      overlay.setPointerCapture(event.pointerId);
      if (!pointers.size) travel = 0;
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    };
    overlay.onpointermove = event => {
      const before = pointers.get(event.pointerId), x = event.offsetX, y = event.offsetY;
      if (!before) return this.hover(this.plan.symbolAt(...under(event)));
      const other = [...pointers.values()].find(point => point !== before);
      pointers.set(event.pointerId, [x, y]);
      travel += Math.hypot(x - before[0], y - before[1]);
      overlay.style.cursor = "grabbing";
      if (!other) return this.move(1, ...before, x - before[0], y - before[1]);
      const apart = ([px, py]) => Math.hypot(px - other[0], py - other[1]) || 1;
      this.move(apart([x, y]) / apart(before), ...other);
    };
    overlay.onpointerup = overlay.onpointercancel = event => {
      pointers.delete(event.pointerId);
      overlay.style.cursor = "";
      if (travel < 5) onPick(this.plan.symbolAt(...under(event)) ?? this.plan.looseAt(...under(event)));
    };
    overlay.onpointerleave = () => this.hover(null);
    overlay.addEventListener("wheel", event => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.move(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
    }, { passive: false });
  }

  hover(symbol) {
    if (symbol === this.hovered) return;
    this.hovered = symbol;
    this.overlay.style.cursor = symbol ? "pointer" : "";
    this.overlay.title = symbol ? `${symbol.class} ${symbol.id}` : "";
    this.highlight();
  }
}
