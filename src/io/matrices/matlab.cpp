#include <fmt/core.h>
#include <matio.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

#include "io/files/compression.hpp"
#include "io/layer_formats.hpp"
#include "io/matrices/raw_numbers.hpp"

namespace sameish::io {
namespace {

constexpr std::string_view kRemedy = "Save it again from MATLAB or Octave, with -v7 or -v7.3";

/// matio reports damage through a log function, which would otherwise print it.
thread_local bool damage_reported = false;

void note_damage(int level, char* /*message*/) {
  if (level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL) damage_reported = true;
}

NumberAt reader_of(matio_types type) {
  const bool is_real = type == MAT_T_DOUBLE || type == MAT_T_SINGLE;
  const bool is_signed =
      type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
  return number_reader(is_real ? 'f' : (is_signed ? 'i' : 'u'), Mat_SizeOf(type));
}

SparseMatrix sparse_values(const mat_sparse_t& sparse, NumberAt number_at, std::size_t rows,
                           std::size_t columns, const Place& place) {
  if (sparse.njc != columns + 1) refuse(place, "a sparse matrix is damaged", kRemedy);
  return group_by_row<SparseEntry>(rows, [&](auto add) {
    for (std::uint32_t j = 0; j < columns; ++j) {
      for (std::size_t at = sparse.jc[j]; at < sparse.jc[j + 1]; ++at) {
        if (at >= sparse.nir || at >= sparse.ndata || sparse.ir[at] >= rows) {
          refuse(place, "a sparse matrix is damaged", kRemedy);
        }
        const float value = number_at(sparse.data, at);
        if (value != 0) add(sparse.ir[at], {j, value});
      }
    }
  });
}

/// None, unless it is an array of real numbers.
std::vector<data::FeatureTable> matrices_in(const matvar_t& array, const Place& place) {
  if (array.rank < 2 || array.rank > 3 || array.isComplex != 0 || array.class_type < MAT_C_SPARSE ||
      array.class_type > MAT_C_UINT64) {
    return {};
  }
  const NumberAt number_at = reader_of(array.data_type);
  const std::size_t rows = array.dims[0];
  const std::size_t columns = array.dims[1];
  const std::size_t depth = array.rank == 3 ? array.dims[2] : 1;
  require_sane_size(place, rows, columns);
  // A stack of images is no set of layers, and the file may well hold others.
  if (number_at == nullptr || rows * columns * depth == 0 ||
      (depth == columns ? std::min(rows, depth) : depth) > kMostLayers)
    return {};
  if (array.class_type == MAT_C_SPARSE) {
    std::vector<data::FeatureTable> tables(1);
    tables[0].columns = columns;
    tables[0].values = sparse_values(*static_cast<const mat_sparse_t*>(array.data), number_at, rows,
                                     columns, place);
    return tables;
  }
  if (array.nbytes / depth < rows * columns * Mat_SizeOf(array.data_type))
    refuse(place, "a matrix is cut short", kRemedy);
  return matrices_of({array.data, number_at, {rows, columns, depth}, true, false}, place);
}

/// Gathers the matrices in variables, and in the cells and fields within them.
struct MatlabGatherer {
  const Place& place;
  std::vector<MatlabVariable> variables;

  /// `variable` is `name` without its subscripts.
  void take(matvar_t* value, const std::string& variable, const std::string& name, int depth) {
    constexpr int kDeepest = 8;
    if (value == nullptr || value->data == nullptr || depth > kDeepest) return;
    const std::size_t parts = value->nbytes / sizeof(matvar_t*);
    if (value->class_type == MAT_C_CELL) {
      for (std::size_t i = 0; i < parts; ++i) {
        take(Mat_VarGetCell(value, static_cast<int>(i)),
             depth == 1 && name.ends_with('}') ? name : variable,
             fmt::format("{}{{{}}}", name, i + 1), depth + 1);
      }
    } else if (value->class_type == MAT_C_STRUCT) {
      const std::size_t fields = Mat_VarGetNumberOfFields(value);
      char* const* field_names = Mat_VarGetStructFieldnames(value);
      for (std::size_t i = 0; field_names != nullptr && fields > 0 && i < parts; ++i) {
        const std::string field = fmt::format(".{}", field_names[i % fields]);
        const std::string index = parts > fields ? fmt::format("({})", i / fields + 1) : "";
        take(Mat_VarGetStructFieldByIndex(value, i % fields, i / fields), variable + field,
             (name + index).append(field), depth + 1);
      }
    } else {
      add(matrices_in(*value, place), variable, name, depth);
    }
  }

  void add(std::vector<data::FeatureTable> tables, const std::string& variable,
           const std::string& name, int depth) {
    if (tables.empty()) return;
    const bool is_plain = tables.size() == 1 && (depth == 0 || (depth == 1 && name.ends_with('}')));
    auto found = std::ranges::find(variables, variable, &MatlabVariable::name);
    if (found == variables.end()) found = variables.insert(found, {variable, {}, is_plain});
    for (data::FeatureTable& table : tables) {
      table.format = "MATLAB";
      table.name.insert(0, name);
      found->matrices.push_back(std::move(table));
    }
  }
};

/// matio takes a version 5 file that is cut short for a whole one. After its header, such a file is
/// a row of elements, each of which starts with its type and its length.
bool holds_whole_elements(const std::filesystem::path& path) {
  constexpr std::size_t kHeader = 128;
  std::ifstream file(path, std::ios::binary);
  const bool is_big_endian = file.seekg(kHeader - 2).get() == 'M';
  const std::size_t size = std::filesystem::file_size(path);
  std::size_t at = kHeader;
  for (std::array<char, 8> tag{};
       file.seekg(static_cast<std::streamoff>(at)).read(tag.data(), tag.size());) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < 4; ++i)
      length = length << 8 | static_cast<unsigned char>(tag[is_big_endian ? 4 + i : 7 - i]);
    at += tag.size() + length;
  }
  return at == size;
}

}  // namespace

std::vector<MatlabVariable> read_matlab(const std::filesystem::path& path, Reading& reading) {
  ByteStream stream(path, reading);
  const Place place{stream.name()};
  if (path == "-" || compression_of(path) != nullptr) {
    refuse(place, "a MATLAB file cannot be read as a stream", "Unpack it, and give its path");
  }
  while (!stream.next().empty()) continue;  // For its hash.

  Mat_LogInitFunc("sameish", note_damage);
  damage_reported = false;
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY),
                                                          Mat_Close);
  if (!file) refuse(place, "this is not a MATLAB file", kRemedy);
  damage_reported |= Mat_GetVersion(file.get()) == MAT_FT_MAT5 && !holds_whole_elements(path);
  MatlabGatherer gatherer{place, {}};
  while (const std::unique_ptr<matvar_t, decltype(&Mat_VarFree)> variable{
      damage_reported ? nullptr : Mat_VarReadNext(file.get()), Mat_VarFree}) {
    const std::string name = variable->name != nullptr ? variable->name : "";
    gatherer.take(variable.get(), name, name, 0);
  }
  if (damage_reported) refuse(place, "the file is cut short or damaged", kRemedy);
  return std::move(gatherer.variables);
}

}  // namespace sameish::io
