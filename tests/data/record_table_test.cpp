#include "data/record_table.hpp"

#include "data/node_labels.hpp"
#include "data/record_names.hpp"
#include "io/tables/record_table.hpp"
#include "support/support.hpp"

namespace sameish::data {
namespace {

/// Three boats, in a file with decimal commas.
RecordTable boats_in(KnowledgeGraph& graph) {
  RecordTable table;
  table.header = {"id", "title", "name", "length"};
  table.id_column = 0;
  table.has_decimal_commas = true;
  for (const std::string& heading : table.header)
    table.predicates.push_back(graph.names.intern(column_name("boats.csv", heading)));
  for (const char* id : {"1", "2", "3"})
    table.rows.push_back(graph.names.intern(record_name("boats.csv", id)));
  for (const char* cell : {"1", "MS", "Tern", "7,5", "2", "Gull", "NA", "9", "3", "", "", "a,b"})
    table.add_cell(cell);
  io::find_values(table);
  return table;
}

TEST(RecordTable, HasValuesWithPointsAndCellsAsTheyWereRead) {
  KnowledgeGraph graph;
  const RecordTable table = boats_in(graph);
  EXPECT_EQ(table.cell(0, 3), "7,5");
  EXPECT_EQ(table.value(0, 3), "7.5");
  EXPECT_EQ(table.value(2, 3), "a,b");
  EXPECT_EQ(table.value(0, 0), "");
  EXPECT_EQ(table.value(1, 2), "");
  EXPECT_TRUE(graph.attributes.empty());
}

TEST(RecordTable, KeepsItsLabelsWhenItsValuesMoveToTheGraph) {
  KnowledgeGraph graph;
  RecordTable table = boats_in(graph);
  const auto labels = [&] {
    const NodeLabels all(graph, {&table, 1});
    return std::vector{all.text_of(table.rows[0]), all.text_of(table.rows[1]),
                       all.text_of(table.rows[2])};
  };
  EXPECT_THAT(labels(), ElementsAre("Tern", "Gull", ""));
  move_values_to_graph(table, graph);
  EXPECT_EQ(graph.attributes.size(), 6);
  EXPECT_FALSE(table.holds_values());
  EXPECT_THAT(labels(), ElementsAre("Tern", "Gull", ""));
}

}  // namespace
}  // namespace sameish::data
