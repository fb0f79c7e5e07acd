const REACH_PIXELS = { touch: 14, other: 6 }, TAP_PIXELS = { touch: 10, other: 5 };

/**
 * Pans and zooms the stage, and tells `user` of the rest in the plan's coordinates:
 * `hover` and `tap` get a point and a reach; while `user.boxes`, a drag goes to `stretch` and then to `enclose`.
 */
function listenForGestures(stage, user) {
  const { overlay } = stage, pointers = new Map(), by = (table, event) => table[event.pointerType] ?? table.other;
  const under = event => [...fromScreen(stage.camera, event.offsetX, event.offsetY), by(REACH_PIXELS, event) / stage.camera.zoom];
  let start = null, dragged = false, box = null;

  overlay.onpointerdown = event => {
    overlay.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    dragged = pointers.size > 1 || event.button !== 0;
    start = dragged ? null : [event.offsetX, event.offsetY];
    user.stretch(box = null);
  };
  overlay.onpointermove = event => {
    const before = pointers.get(event.pointerId), x = event.offsetX, y = event.offsetY;
    if (!before) return user.hover(under(event));
    dragged ||= Math.hypot(x - start[0], y - start[1]) > by(TAP_PIXELS, event);
    if (!dragged) return;
    const other = [...pointers.values()].find(point => point !== before);
    pointers.set(event.pointerId, [x, y]);
    if (start && user.boxes) return user.stretch(box = boxOf([...fromScreen(stage.camera, ...start), ...fromScreen(stage.camera, x, y)]));
    if (!other) return stage.move(1, ...before, x - before[0], y - before[1]);
    const apart = ([px, py]) => Math.hypot(px - other[0], py - other[1]) || 1, middle = centreOf([...before, ...other]);
    stage.move(apart([x, y]) / apart(before), ...middle, (x - before[0]) / 2, (y - before[1]) / 2);
  };
  overlay.onpointerup = overlay.onpointercancel = event => {
    const finished = pointers.delete(event.pointerId) && event.type === "pointerup";
    if (finished && box) user.enclose(box);
    else if (finished && !dragged) user.tap(under(event));
    user.stretch(box = null);
  };
  overlay.onpointerleave = () => user.hover(null);
  overlay.oncontextmenu = event => event.preventDefault();
  overlay.addEventListener("wheel", event => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    stage.move(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
  }, { passive: false });
}
