// The page of `match`.

function linkCountChart(linkCounts) {
  const found = linkCounts.map((counts, series) => ({...counts, series}))
    .filter(({bins}) => sum(bins) > 0);
  const binCount = linkCounts[0].bins.length;
  const first = Math.min(...found.map(({bins}) => bins.findIndex((count) => count > 0)));
  const labels = linkCounts[0].bins.map((_, bin) => decimal(bin / binCount)).slice(first);
  return chart("links by confidence and relation", () => ({
    type: "bar",
    data: {
      labels,
      datasets: found.map(({relation, bins, series}) =>
        ({label: relation, data: bins.slice(first), backgroundColor: seriesColour(series), maxBarThickness: 40})),
    },
    options: {scales: {x: axis("confidence, from", {grid: {display: false}}), y: axis("links", LOG_COUNTS)}},
  }), () => table(["confidence, from", ...found.map(({relation}) => relation)],
    labels.map((label, i) => [label, ...found.map(({bins}) => grouped(bins[first + i]))]), 1));
}

function relationTable({counts}) {
  return table(["relation", "known", "new"], Object.entries(counts.new_links)
    .filter(([relation, count]) => count + counts.known_links[relation] > 0)
    .map(([relation, count]) => [relation, grouped(counts.known_links[relation]), grouped(count)]), 1);
}

function expectationCard(summary) {
  const title = "Expected precision and recall";
  if (!summary.expected) {
    return card(title, note(`Held-out nodes found the members of their clusters with an F1 of ${
      decimal(summary.cut.validation_f1)}. --method auto also estimates each threshold.`));
  }
  const line = (label, series) => ({
    label, series, dashed: series === 1, points: summary.expected.map((row) => ({x: row.threshold, y: row[label]})),
  });
  const basis = summary.held_out_links > 0 ?
    `Measured on ${counted(summary.held_out_links, "known link")} that the run held out.` :
    "By the confidences alone, since no known links could be held out.";
  return card(title, note(basis, ` This run's threshold is ${summary.options.threshold}.`),
    lineChart({lines: [line("precision", 0), line("recall", 1)], x: "threshold", y: "share", scales: {y: {suggestedMin: 0.9, max: 1}}}));
}

function trainingCard(curve) {
  const [text, x, y] = {
    rgcn: ["The embedding is that of the epoch with the least validation loss.", "epoch", "loss"],
    rounds: ["Each round learns from the matches of the one before.", "round", "matches above 0.5"],
    trees: ["The model of whether two nodes are linked grows tree by tree.", "tree", "log loss"],
  }[curve.title];
  return card("Training", note(text), curveChart([curve], x, y));
}

function showMatch(summary, report) {
  const newLinks = sum(Object.values(summary.counts.new_links));
  const own = summary.expected?.find(({threshold}) => threshold === summary.options.threshold);
  addOverview(summary, {
    targets: summary.counts.targets, "known links": knownLinks(summary), "new links": newLinks,
    ...(own ? {"expected precision": decimal(own.precision, 3), "expected recall": decimal(own.recall, 3)} : {}),
    method: summary.options.method,
  });
  addSection("Links",
    card("New links", newLinks > 0 ? linkCountChart(report.link_counts) : note("None was found."),
      relationTable(summary)),
    expectationCard(summary));
  if (newLinks > 0) addSection("Review", reviewCard(summary, report.review, newLinks));
  const map = mapCard(report.maps[0], report.maps[0].total < summary.counts.targets ? "targets that are not alone" : "targets");
  if (summary.options.method === "auto") map.firstChild.append(" Alike here means sharing rare neighbours and words.");
  addSection("Map", map);
  addSection("Clusters", card("Cluster sizes", note("Of the targets that are the same, known links included."),
    sizeChart(report.sizes[0])), ...report.curves.map(trainingCard));
}
