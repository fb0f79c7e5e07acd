/** The heading, the counts and the controls that change what is shown. */
class Panel {
  constructor(app) {
    const { look } = this.app = app;
    byId("score").oninput = event => { look.minScore = Number(event.target.value); app.refresh(); };
    byId("reject-under").onclick = () => app.label(this.doubtful().map(({ rows }) => ({ name: BACKGROUND, rows })), false);
    for (const choice of document.getElementsByName("colour")) choice.onchange = () => { look.colourBy = choice.value; app.refresh(); };
    for (const layer of document.getElementsByName("layer")) layer.onchange = () => { look.layers[layer.value] = layer.checked; app.refresh(); };
    byId("scope").onchange = event => {
      event.target.blur();
      app.refresh();
      app.list.rearrange();
      app.stage.fly(app.scope?.box ?? app.sheet.box);
    };
    byId("show-all").onclick = () => {
      look.hidden.clear();
      look.minScore = 0;
      byId("search").value = byId("scope").value = "";
      app.refresh();
    };
  }

  doubtful() { return this.app.plan.symbols.filter(symbol => !this.app.look.passes(symbol)); }

  update() {
    const { plan, look, sheet } = this.app, under = this.doubtful().length;
    byId("summary").textContent = `${under ? `${number(plan.symbols.length - under)} of ` : ""}${counted(plan.symbols.length, "symbol")} · ${counted(sheet.count, "primitive")}`;
    byId("score").value = look.minScore;
    byId("score-value").textContent = look.minScore.toFixed(2);
    Object.assign(byId("reject-under"), { hidden: !under, textContent: `reject ${number(under)}` });
    const present = { page: sheet.paper, text: sheet.texts.length, rooms: plan.rooms.length, walls: plan.walls.length };
    for (const layer of document.getElementsByName("layer")) {
      layer.checked = look.layers[layer.value];
      layer.parentElement.hidden = !present[layer.value];
    }
    this.showNotices();
    this.showCounts();
  }

  showNotices() {
    const { plan, sheet, edits } = this.app, { scale } = plan, left = plan.views.filter(view => !view.counted);
    const own = plan.plans.filter(view => view.scale), doubts = [plan.plans.length && scale.doubt, ...own.map(view => view.scale.doubt && `${view.name}: ${view.scale.doubt}`)];
    byId("scale-text").textContent = [`Scale: ${scale.name}, ${scale.reason}`, ...own.map(view => `${view.name}: ${view.scale.name}, ${view.scale.reason}`)].join(". ");
    byId("left-out").textContent = left.length ? `Not counted: ${some(left.map(view => view.name), 4)}` : "";
    byId("warnings").replaceChildren(...[
      ...doubts.filter(Boolean).map(doubt => `${doubt} Or press Set scale here.`),
      !plan.plans.length && "No view here is taken for a floor plan, so nothing is counted. If one is a plan, choose it under Views.",
      !edits.kept && "This browser cannot keep your corrections. Save the edits before you leave.",
      ...sheet.warnings,
    ].filter(Boolean).map(warning => make("p", {}, warning)));
    byId("pending").hidden = !edits.done;
    byId("pending").textContent = `${counted(edits.done, "correction")}${edits.unsaved ? ", not yet saved" : ""}. Walls and rooms follow when you run spot --edits.`;
  }

  showCounts() {
    const { app } = this, { plan, look } = app, chosen = byId("scope").value, several = plan.plans.length > 1;
    byId("scope").replaceChildren(option("", `All ${plan.plans.length} plans`), ...plan.plans.map(view => option(view.id, view.name)));
    Object.assign(byId("scope"), { hidden: !several, value: several && plan.counts(chosen) ? chosen : "" });
    const show = wanted => {
      look.hidden = new Set(plan.classes.map(kind => kind.name).filter(name => !wanted(name)));
      app.refresh();
    };
    const background = plan.loose[0].length ? [{ kind: plan.classes[0], name: BACKGROUND, amount: "" }] : [];
    const controls = () => [...byId("legend").querySelectorAll("input, button")], focused = controls().indexOf(document.activeElement);
    byId("legend").replaceChildren(...[...amountsOf(app, app.scope), ...background].map(({ kind, layer, name, amount }) => {
      const onchange = ({ target: { checked } }) => {
        if (layer) look.layers[layer] = checked;
        show(other => kind && other === name ? checked : !look.hidden.has(other));
      };
      const toggle = make("input", { type: "checkbox", checked: kind ? !look.hidden.has(name) : look.layers[layer], style: `accent-color: ${kind?.colour ?? INNER_WALL}`, onchange });
      const only = kind ? button("only", () => show(other => other === name), { className: "link only", ariaLabel: `only ${name}` }) : make("span", { className: "only" });
      return make("div", { className: "row" }, make("label", {}, toggle, span("name", name), span("amount", amount)), only);
    }));
    controls()[focused]?.focus({ preventScroll: true });
  }
}
