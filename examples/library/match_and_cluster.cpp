// Run it in examples/, with a new folder for the results.
#include <iostream>
#include <sameish/cluster.hpp>
#include <sameish/match.hpp>

int main(int argc, char** argv) {
  const std::filesystem::path output = argc > 1 ? argv[1] : "out";

  sameish::MatchOptions matching;
  matching.inputs.sources = {"pharmacogenomics/graph.ttl"};
  matching.inputs.links = {"pharmacogenomics/known.ttl"};
  matching.inputs.classes = {":Relationship"};
  matching.output = output / "links";
  std::cout << sameish::match(matching).links.size() << " new links\n";

  sameish::ClusterOptions clustering;
  clustering.inputs = {"multilayer/contacts.csv"};
  clustering.output = output / "teams";
  std::cout << sameish::cluster(clustering).sizes.size() << " clusters\n";
}
