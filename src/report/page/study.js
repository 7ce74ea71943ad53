// The page of `study`.

const METRICS = ["acc", "ari", "nmi", "ami"];
const ALGORITHMS = {ward: "Ward", single: "Single", optics: "OPTICS"};
const RELATIONS = ["sameAs", "closeMatch", "relatedMatch", "related", "broadMatch"];

/** Whether `row` has the best mean among `rivals`, to the digits shown, and one of them is worse. */
function isBest(row, rivals, metric) {
  const shown = (scores) => Number(decimal(scores.mean[metric]));
  const others = rivals.filter(({algorithm}) => algorithm in ALGORITHMS).map(shown);
  return row.algorithm in ALGORITHMS && others.every((other) => other <= shown(row)) &&
    others.some((other) => other < shown(row));
}

function scoreTable(scores, graphs) {
  const rows = distinct(scores.map(({gold}) => gold)).flatMap((gold) => {
    const ofGold = scores.filter((row) => row.gold === gold);
    return distinct(ofGold.map(({algorithm}) => algorithm)).map((algorithm, i) => {
      const byGraph = ofGold.filter((row) => row.algorithm === algorithm);
      const cells = byGraph.flatMap((row) => METRICS.map((metric) => {
        const shaded = isBest(row, ofGold.filter(({graph}) => graph === row.graph), metric);
        return element(shaded ? "td.number.shaded" : "td.number", {},
          element(isBest(row, byGraph, metric) ? "span.underlined" : "span", {}, decimal(row.mean[metric])),
          aside(` ± ${decimal(row.deviation[metric])}`));
      }));
      return element(i === 0 ? "tr.group-start" : "tr", {}, element("td.tight", {}, i === 0 ? gold : ""),
        element("td.tight", {}, ALGORITHMS[algorithm] ?? aside("one cluster")), cells);
    });
  });
  const heads = graphs.flatMap((graph) => METRICS.map((metric) =>
    element("th.number", {scope: "col"}, `${graph} ${metric.toUpperCase()}`)));
  return element("div.scroll", {tabindex: 0}, element("table", {},
    element("thead", {}, element("tr", {}, element("th", {}, "gold"), element("th", {}, "algorithm"), heads)),
    element("tbody", {}, rows)));
}

function bestGraphTable(scores, sizes) {
  const cell = (gold, size) => {
    const rows = scores.filter((row) => row.gold === gold && row.min_size === size && row.algorithm in ALGORITHMS);
    if (rows.length === 0) return "–";
    const highest = Math.max(...rows.map(({mean}) => mean.ari));
    const best = rows.filter(({mean}) => decimal(mean.ari) === decimal(highest));
    return [distinct(best.map(({graph}) => graph)).join(" = "), aside(` ${decimal(highest)}`)];
  };
  return table(["gold", ...sizes.map((size) => `size ≥ ${size}`)],
    distinct(scores.map(({gold}) => gold)).map((gold) => [gold, ...sizes.map((size) => cell(gold, size))]), 1);
}

function addScores(summary) {
  const graphs = Object.keys(summary.graphs);
  const sizes = distinct(summary.scores.map((row) => row.min_size)).sort((a, b) => b - a);
  addSection("Scores",
    card("The graphs, as cut", note("What lies within the model's reach of a target."),
      table(["graph", "nodes", "edges", "predicates"], Object.entries(summary.graphs).map(
        ([graph, {nodes, edges, predicates}]) => [graph, ...[nodes, edges, predicates].map(grouped)]), 1)),
    graphs.length > 1 ? card("The best graph", note("By the ARI of its best algorithm."),
      bestGraphTable(summary.scores, sizes)) : null,
    ...sizes.map((size) => wide(card(`Gold clusters of ${size} or more nodes`,
      note("Mean ± deviation over the test folds. Shaded: the best algorithm. Underlined: the best graph."),
      scoreTable(summary.scores.filter((row) => row.min_size === size), graphs)))));
}

/** Draws the whiskers and the median over bars that span the middle half. */
const boxPlotMarks = {
  id: "boxPlotMarks",
  afterDatasetsDraw(plot) {
    const {ctx: context, scales: {y}} = plot;
    plot.data.datasets.forEach(({boxes}, series) => {
      if (!plot.isDatasetVisible(series)) return;
      plot.getDatasetMeta(series).data.forEach(({x, width}, fold) => {
        if (!boxes[fold]) return;
        const [least, lower, median, upper, greatest] = boxes[fold].map((value) => y.getPixelForValue(value));
        context.beginPath();
        for (const [x0, y0, x1, y1] of [[x, least, x, lower], [x, upper, x, greatest],
          [x - width / 2, median, x + width / 2, median]]) {
          context.moveTo(x0, y0);
          context.lineTo(x1, y1);
        }
        Object.assign(context, {strokeStyle: colour("ink"), lineWidth: 1.2}).stroke();
      });
    });
  },
};

function distanceChart(distances, greatest) {
  const folds = distinct(distances.map(({fold}) => fold));
  const dataset = (relation, series) => {
    const boxes = folds.map((fold) =>
      distances.find((box) => box.fold === fold && box.relation === relation)?.quartiles);
    return {
      label: relation, boxes, backgroundColor: seriesColour(series), maxBarThickness: 40,
      data: boxes.map((box) => (box ? [box[1], box[3]] : null)),
    };
  };
  const label = ({dataset: {label: relation, boxes}, dataIndex}) =>
    `${relation}: ${boxes[dataIndex].map((value) => decimal(value)).join(" · ")}`;
  return chart("Distances between linked test nodes, by fold and relation", () => ({
    type: "bar",
    data: {labels: folds, datasets: RELATIONS.map(dataset).filter(({boxes}) => boxes.some(Boolean))},
    options: {
      plugins: {legend: {labels: {boxWidth: 12}}, tooltip: {callbacks: {label}}},
      scales: {x: axis("test fold", {grid: {display: false}}), y: axis("distance", {min: 0, suggestedMax: greatest})},
    },
    plugins: [boxPlotMarks],
  }), () => table(["relation", "fold", "links", "min", "q1", "median", "q3", "max"],
    distances.map(({relation, fold, links, quartiles}) =>
      [relation, fold, grouped(links), ...quartiles.map((value) => decimal(value))]), 1));
}

/** A section whose cards `build` makes anew from the values of its choosers. */
function addChoiceSection(title, choices, build) {
  const cards = element("div.cards.wide");
  const update = () => cards.replaceChildren(...build(...choosers.map(({value}) => value)));
  const choosers = Object.entries(choices).map(([label, values]) => chooser(label, values, update));
  addSection(title, element("div.controls.wide", {}, choosers), cards);
  update();
}

function showStudy(summary, report) {
  const graphs = Object.keys(summary.graphs);
  const golds = distinct(summary.scores.map(({gold}) => gold));
  const titled = (items, graph, gold) => items.filter(({title}) => title === `${graph} ${gold}`);
  addOverview(summary, {
    targets: summary.counts.targets, "known links": knownLinks(summary), graphs: graphs.length,
    "gold clusterings": golds.length, "models trained": summary.counts.folds,
  });
  addScores(summary);

  const largest = Math.max(...report.sizes.map(({sizes}) => sizes.at(-1)));
  addSection("Gold clusters", wide(card("Number of gold clusters by size", element("div.multiples.roomy", {},
    report.sizes.map((sizes) => element("div", {},
      element("strong", {}, sizes.title), aside(` largest: ${grouped(sizes.sizes.at(-1))}`),
      sizeChart(sizes, largest)))))));

  addChoiceSection("Distances", {"Gold clustering": golds}, (gold) => {
    const boxes = graphs.map((graph) => titled(report.distances, graph, gold));
    const greatest = Math.max(0, ...boxes.flat().map(({quartiles}) => quartiles[4]));
    return graphs.map((graph, i) => card(`Between linked test nodes, on ${graph}`,
      note("Boxes span the middle half, and whiskers all. Relations stand in the order of the legend."),
      distanceChart(boxes[i], greatest)));
  });

  addChoiceSection("Models", {Graph: graphs.toReversed(), "Gold clustering": golds}, (graph, gold) => [
    ...titled(report.maps, graph, gold).map((map) => mapCard(map, "test nodes of one fold", "gold cluster")),
    wide(card("Training", note("A pair of lines for each fold. Solid: training loss. Dashed: validation loss."),
      curveChart(titled(report.curves, graph, gold), "epoch", "loss")))]);
}
