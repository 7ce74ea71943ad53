#include "matching_flags.hpp"

#include <sstream>

namespace sameish::cli {

std::vector<Flag> matching_flags(MatchingInputs& inputs, const std::vector<Flag>& own,
                                 RgcnOptions& model, std::filesystem::path& output) {
  std::vector<Flag> flags{
      {"SOURCE", "FILE", &inputs.sources,
       "RDF files or folders, or tables of records; - is standard input", true},
      {"-o,--output", "DIR", &output, "The result folder", true},
      {"--links", "FILE", &inputs.links,
       "Known links: RDF, SSSOM, an Alignment, or a table of pairs"},
      {"--class", "IRI", &inputs.classes, "Match the instances of this class (an IRI or a CURIE)"},
      {"--targets", "FILE", &inputs.targets, "Match the nodes listed here, one a line"},
      {"--with", "FILE", &inputs.with,
       "More triples, such as an ontology, that bring no node to match"},
      {"--id", "COLUMN",
       [&inputs](const std::string& list) {
         std::istringstream names(list);
         for (std::string name; std::getline(names, name, ',');) inputs.id_columns.push_back(name);
       },
       "The column that names a table's rows (default: id, or else the row's number)"},
      {"--triples", "", &inputs.triples, "Read tables as tab-separated triples, not as records"}};
  flags.insert(flags.end(), own.begin(), own.end());
  flags.insert(flags.end(),
               {{"--layers", "N", &model.layers,
                 "R-GCN layers, which is the hops that it sees (default: 3)"},
                {"--width", "N", &model.width, "Size of an embedding (default: 16)"},
                {"--bases", "N", &model.bases, "Matrices that the predicates share (default: 10)"},
                {"--rate", "X", &model.rate, "Learning rate (default: 0.01)"},
                {"--epochs", "N", &model.epochs, "Most epochs to train for (default: 200)"},
                {"--patience", "N", &model.patience,
                 "Stop after so many epochs with no gain (default: 10)"}});
  return flags;
}

}  // namespace sameish::cli
