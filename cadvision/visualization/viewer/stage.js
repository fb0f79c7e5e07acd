const LIVE_POINTS = 12000;  // More than this in view are not redrawn in motion: the last picture is moved instead.
const POINTS_A_FRAME = 30000;
const SETTLE_MS = 120, FLIGHT_MS = 450, NEAR_METRES = 6, MAX_PIXELS_A_METRE = 20000;

/** The canvases and the camera. `drawMarks` gets a painter for what lies over the picture. */
class Stage {
  constructor(look, drawMarks) {
    Object.assign(this, { look, drawMarks, canvas: byId("plan"), overlay: byId("overlay"), page: new Image() });
    [this.still, this.overview, this.spare] = [0, 1, 2].map(() => ({ canvas: document.createElement("canvas"), camera: null }));
    if (look.plan.sheet.paper) Object.assign(this.page, { onload: () => this.restyle(), src: look.plan.sheet.paper.image });
    this.wanted = look.plan.sheet.box;
    this.resize();
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    addEventListener("beforeprint", () => this.print());
    addEventListener("afterprint", () => { this.overlay.hidden = false; this.resize(); this.restyle(); });
  }

  /** What the user last chose to see stays wholly in sight. On paper, the picture is fitted as it is. */
  resize() {
    const width = Math.max(1, this.canvas.clientWidth), height = Math.max(1, this.canvas.clientHeight);
    if (this.overlay.hidden || width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    cancelAnimationFrame(this.flight);
    for (const canvas of [this.canvas, this.overlay, this.still.canvas, this.overview.canvas, this.spare.canvas]) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    }
    this.camera = this.fitting(this.wanted);
    this.still.camera = null;
    this.restyle();
  }

  fitting(box) {
    const { width, height } = this, [x, y] = centreOf(box);
    return { x, y, width, height, zoom: Math.min(width / (box[2] - box[0]), height / (box[3] - box[1])) };
  }

  /** Call when the plan, the colours or the filters change. */
  restyle() {
    this.stale = true;
    this.show(this.camera, 0);
  }

  show(camera, wait = SETTLE_MS) {
    Object.assign(this, { camera, settled: false, job: null });
    clearTimeout(this.settling);
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      if (this.isLight(camera)) this.paintNow();
      else this.compose();
      this.settling = setTimeout(() => this.work(this.job = this.settle()), wait);
    });
  }

  isLight(camera) {
    const { sheet } = this.look.plan, window = windowOf(camera);
    let points = 0;
    for (let row = 0; row < sheet.count && points < LIVE_POINTS; row++) {
      if (sheet.meets(row, window)) points += sheet.offsets[row + 1] - sheet.offsets[row];
    }
    return points < LIVE_POINTS && !(this.look.layers.page && this.still.camera && !this.stale);
  }

  paintNow() {
    this.job = null;
    Array.from(this.paint("still", this.camera));
    this.compose();
  }

  /** All on one canvas, since Chromium prints the clear parts of an overlay white. */
  print() {
    this.job = null;
    this.overlay.hidden = true;
    cancelAnimationFrame(this.frame);
    clearTimeout(this.settling);
    const painter = new Painter(this.canvas, this.camera, this.look);
    Array.from(painter.picture(this.page));
    this.drawMarks(painter);
  }

  *paint(name, camera) {
    const picture = this.spare;
    picture.camera = camera;
    yield* new Painter(picture.canvas, camera, this.look).picture(this.page);
    [this[name], this.spare] = [picture, this[name]];
  }

  *settle() {
    if (this.still.camera !== this.camera || this.stale) yield* this.paint("still", this.camera);
    this.compose();
    if (this.stale) yield* this.paint("overview", this.fitting(this.look.plan.sheet.box));
    Object.assign(this, { stale: false, settled: true });
  }

  /** A slice in each frame, so that the page answers while a large plan is drawn. */
  work(job) {
    for (let points = 0; points < POINTS_A_FRAME;) {
      const { done, value } = job === this.job ? job.next() : { done: true };
      if (done) return;
      points += value;
    }
    // Canvases put drawing off until their pixels are wanted. This has it done a slice at a time.
    this.canvas.getContext("2d").drawImage(this.spare.canvas, 0, 0, 1, 1, 0, 0, 0.001 / this.camera.zoom, 0.001 / this.camera.zoom);
    if (!this.still.camera) this.compose([this.spare]);
    this.frame = requestAnimationFrame(() => this.work(job));
  }

  /** The last sharp picture, over a coarse one of the whole plan that fills in what a move uncovers. */
  compose(pictures = this.still.camera === this.camera ? [this.still] : [this.overview, this.still]) {
    const { context } = new Painter(this.canvas, this.camera, this.look);
    for (const { canvas, camera } of pictures.filter(picture => picture.camera?.width === this.width && picture.camera.height === this.height)) {
      const [x0, y0, x1, y1] = windowOf(camera);
      context.clearRect(x0, y0, x1 - x0, y1 - y0);
      context.drawImage(canvas, x0, y0, x1 - x0, y1 - y0);
    }
    this.remark();
  }

  remark() { this.drawMarks(new Painter(this.overlay, this.camera, this.look)); }

  /** Scale about a point of the screen, which then moves by dx and dy. */
  move(factor, x = this.width / 2, y = this.height / 2, dx = 0, dy = 0) {
    cancelAnimationFrame(this.flight);
    const { plan } = this.look, [px, py] = fromScreen(this.camera, x, y), whole = this.fitting(plan.sheet.box).zoom;
    const zoom = Math.max(whole / 20, Math.min(Math.max(20 * whole, MAX_PIXELS_A_METRE * plan.scale.metres), this.camera.zoom * factor));
    this.show({ ...this.camera, x: px - (x + dx - this.width / 2) / zoom, y: py - (y + dy - this.height / 2) / zoom, zoom });
    this.wanted = windowOf(this.camera);
  }

  /** Zoom on an item, bringing it to the middle of the pixels that are free. */
  zoomOn(factor, item, free) {
    if (!item) return this.move(factor);
    const [x, y] = toScreen(this.camera, ...centreOf(item.box));
    this.move(factor, x, y, free / 2 - x, this.height / 2 - y);
  }

  /** Slide an item out from under the card, which leaves `free` pixels on its left. */
  uncover(item, free) {
    const [left] = toScreen(this.camera, item.box[0], 0), [right] = toScreen(this.camera, item.box[2], 0), margin = 30;
    if (free < this.width && right > free - margin && left < this.width && right - left < free - 2 * margin) this.move(1, 0, 0, free - margin - right, 0);
  }

  /** Show an item, with its surroundings if it is small, in the middle of the pixels that are free. */
  flyTo(item, free) {
    const [x, y] = centreOf(item.box), { box } = item, margin = item.rows ? 1.25 : 0.6;
    const reach = Math.max(NEAR_METRES / 2 / this.look.plan.scaleOf(item.view).metres, item.rows ? margin * spanOf(box) : 0);
    const across = Math.max(reach, margin * (box[2] - box[0])), down = Math.max(reach, margin * (box[3] - box[1]));
    const pixel = Math.max(2 * across / free, 2 * down / this.height), left = x - pixel * free / 2;
    this.fly([left, y - down, left + pixel * this.width, y + down]);
  }

  /** Blend the two windows, so that the goal stays in sight, and rise on the way between distant ones. */
  fly(box) {
    cancelAnimationFrame(this.flight);
    const from = this.camera, to = this.fitting(this.wanted = box), start = performance.now();
    const instant = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const rise = Math.max(0, Math.hypot(to.x - from.x, to.y - from.y) / this.width - 1 / Math.min(from.zoom, to.zoom));
    const step = () => {
      const time = instant ? 1 : Math.min(1, (performance.now() - start) / FLIGHT_MS), t = (1 - Math.cos(Math.PI * time)) / 2;
      const mix = (a, b) => a + (b - a) * t, span = mix(1 / from.zoom, 1 / to.zoom) + 4 * t * (1 - t) * rise;
      this.show({ ...to, x: mix(from.x, to.x), y: mix(from.y, to.y), zoom: 1 / span });
      if (time < 1) this.flight = requestAnimationFrame(step);
    };
    step();
  }
}
