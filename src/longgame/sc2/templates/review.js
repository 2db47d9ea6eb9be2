// Keeps the panels at the moment that the cursor points to.
(() => {
  const { steps, map } = JSON.parse(document.getElementById("moments").textContent);
  const [slider, curve, cursor, field] = ["time", "curve", "cursor", "map"].map((id) =>
    document.getElementById(id),
  );
  // The game reports fights every eleven seconds or so, so a mark stays for two steps.
  const MARK_STEPS = 2;
  const MAP_MARGIN = 10;
  const percent = (share) => `${Math.round(100 * share)}%`;

  function element(tag, text = "") {
    return Object.assign(document.createElement(tag), { textContent: text });
  }

  function compare(row, values, format) {
    row.querySelectorAll("td").forEach((cell, side) => {
      cell.textContent = format(values[side]);
      cell.classList.toggle("more", values[side] > values[1 - side]);
    });
  }

  function showFigures(sides) {
    compare(document.getElementById("chances"), sides.map((side) => side.chance), percent);
    document.querySelectorAll(".figure").forEach((row, number) => {
      const values = sides.map((side) => side.figures[number]);
      compare(row, values, (value) => value.toLocaleString("en"));
    });
    document.querySelectorAll("#armies td").forEach((cell, side) => {
      const lines = sides[side].army.map(([name, count]) => `${count} ${name}`);
      cell.textContent = lines.join("\n") || "None";
    });
  }

  function guessRow([name, share]) {
    const row = element("li");
    row.style.setProperty("--share", percent(share));
    row.append(element("span", name), element("span", percent(share)));
    return row;
  }

  function showForesight(panel, side) {
    for (const list of panel.querySelectorAll("ul")) {
      const rows = side[list.dataset.list].map(guessRow);
      list.replaceChildren(...(rows.length ? rows : [element("li", "Nothing likely")]));
    }
    panel.querySelector(".built").replaceChildren("Built: ", element("b", side.built ?? "nothing more"));
  }

  function shape(tag, className, attributes) {
    const node = document.createElementNS(field.namespaceURI, tag);
    for (const [name, value] of Object.entries({ class: className, ...attributes })) {
      node.setAttribute(name, value);
    }
    return node;
  }

  // The game's y runs upwards.
  function mark(kind, side, x, y, size) {
    const box = { x: x - size / 2, y: -y - size / 2, width: size, height: size };
    return shape("rect", `${kind} side-${side}`, { ...box, rx: side === 1 ? size : 0 });
  }

  function cross([side, x, y]) {
    return shape("path", `died side-${side}`, { d: `M${x - 1.5} ${-y - 1.5}l3 3m0 -3l-3 3` });
  }

  function showMap(step) {
    const isFresh = ([, , , at]) => at <= step && at > step - MARK_STEPS;
    const standing = map.buildings.filter(([, , , from, until]) => from <= step && step < until);
    field.replaceChildren(
      ...map.minerals.map(([x, y]) => mark("mineral", 0, x, y, 1.4)),
      ...standing.map(([side, x, y, , , isBase]) => mark("building", side, x, y, isBase ? 6 : 2.6)),
      ...map.fought.filter(isFresh).map(([side, x, y]) => mark("fought", side, x, y, 2.2)),
      ...map.died.filter(isFresh).map(cross),
    );
  }

  function fitMap() {
    const places = [...map.minerals, ...map.buildings.map(([, x, y]) => [x, y])];
    if (!places.length) return;
    const [xs, ys] = [places.map(([x]) => x), places.map(([, y]) => -y)];
    const [left, top] = [xs, ys].map((values) => Math.min(...values) - MAP_MARGIN);
    const [right, bottom] = [xs, ys].map((values) => Math.max(...values) + MAP_MARGIN);
    field.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
  }

  const chart = curve.querySelector(".chart");
  const plotBox = () => chart.querySelector(".nsewdrag").getBoundingClientRect();
  const shownMinutes = () => chart.layout.xaxis.range[1];

  function placeCursor() {
    const [plot, frame] = [plotBox(), curve.getBoundingClientRect()];
    const across = (plot.width * steps[slider.value].minutes) / shownMinutes();
    cursor.style.left = `${plot.left - frame.left + across - 1}px`;
    cursor.style.top = `${plot.top - frame.top}px`;
    cursor.style.height = `${plot.height}px`;
  }

  function show(step) {
    slider.value = step; // which also rounds it, and keeps it within the game
    const { clock, sides } = steps[slider.value];
    document.getElementById("clock").textContent = clock;
    slider.setAttribute("aria-valuetext", clock);
    showFigures(sides);
    document.querySelectorAll(".foresight").forEach((panel, side) => showForesight(panel, sides[side]));
    showMap(Number(slider.value));
    placeCursor();
  }

  function follow(event) {
    const plot = plotBox();
    const minutes = ((event.clientX - plot.left) / plot.width) * shownMinutes();
    show(minutes / steps[0].minutes - 1);
  }

  slider.addEventListener("input", () => show(slider.value));
  curve.addEventListener("pointermove", follow);
  curve.addEventListener("pointerdown", follow);
  for (const button of document.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => show(button.dataset.step));
  }
  chart.on("plotly_afterplot", placeCursor);
  fitMap();
  show(slider.value);
})();
