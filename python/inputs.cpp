#include <fmt/format.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <algorithm>

#include "conversions.hpp"

namespace sameish::python {
namespace {

/// What `str` gives, and nothing for None.
std::string text_of(nb::handle object) {
  if (object.is_none()) return {};
  // fmt writes the same shortest digits as Python, and much faster.
  if (PyFloat_CheckExact(object.ptr())) {
    const std::string digits = fmt::to_string(PyFloat_AS_DOUBLE(object.ptr()));
    return digits.find_first_of(".en") == digits.npos ? digits + ".0" : digits;
  }
  const nb::str text(object);
  Py_ssize_t size = 0;
  const char* const letters = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (letters == nullptr) throw nb::python_error();
  return {letters, static_cast<std::size_t>(size)};
}

std::vector<std::string> texts_of(nb::handle objects) {
  std::vector<std::string> texts;
  for (const nb::handle object : objects) texts.push_back(text_of(object));
  return texts;
}

template <class Number>
std::vector<Number> numbers_of(nb::handle array) {
  if (array.is_none()) return {};
  const auto numbers = nb::cast<nb::ndarray<const Number, nb::c_contig>>(array, false);
  return {numbers.data(), numbers.data() + numbers.size()};
}

/// One of a Table's `cells`.
class GivenColumn {
 public:
  explicit GivenColumn(nb::handle column) : is_list_(nb::try_cast(column, objects_)) {
    if (is_list_) return;
    starts_ = nb::cast<decltype(starts_)>(column.attr("starts"));
    letters_ = nb::cast<decltype(letters_)>(column.attr("letters"));
  }

  std::size_t size() const { return is_list_ ? objects_.size() : starts_.size() - 1; }
  std::string text_at(std::size_t row) const {
    if (is_list_) return text_of(objects_[row]);
    return {letters_.data() + starts_.data()[row], letters_.data() + starts_.data()[row + 1]};
  }

 private:
  nb::list objects_;
  bool is_list_;
  nb::ndarray<const std::int64_t, nb::c_contig> starts_;
  nb::ndarray<const std::uint8_t, nb::c_contig> letters_;
};

Table table_of(nb::handle data) {
  Table table{text_of(data.attr("name")), texts_of(data.attr("header")), {}};
  std::vector<GivenColumn> columns;
  for (const nb::handle column : data.attr("cells")) columns.emplace_back(column);
  table.rows.resize(columns.empty() ? 0 : columns.front().size());
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    table.rows[row].reserve(columns.size());
    for (const GivenColumn& column : columns) table.rows[row].push_back(column.text_at(row));
  }
  return table;
}

Graph graph_of(nb::handle data) {
  Graph graph{text_of(data.attr("name")), {}};
  for (const nb::handle triple : data.attr("triples")) {
    const auto terms = nb::cast<nb::tuple>(triple);
    Graph::Triple& added = graph.triples.emplace_back(
        Graph::Triple{text_of(terms[0]), text_of(terms[1]), text_of(terms[2]), terms.size() > 3});
    if (!added.is_literal) continue;
    added.language = text_of(terms[3]);
    added.datatype = text_of(terms[4]);
  }
  for (const auto& [prefix, iri] : nb::cast<nb::dict>(data.attr("prefixes")))
    graph.prefixes.emplace(text_of(prefix), text_of(iri));
  return graph;
}

NamedMatrix matrix_of(nb::handle data) {
  return {text_of(data.attr("name")),
          nb::cast<std::size_t>(data.attr("rows")),
          nb::cast<std::size_t>(data.attr("columns")),
          numbers_of<float>(data.attr("values")),
          numbers_of<std::size_t>(data.attr("row_offsets")),
          numbers_of<std::uint32_t>(data.attr("value_columns")),
          texts_of(data.attr("row_names")),
          texts_of(data.attr("column_names")),
          nb::cast<bool>(data.attr("names_are_positions"))};
}

/// "-o,--output" is `output`, and "--links-per-node" is `links_per_node`. A positional has none.
std::string keyword_of(const Option& option) {
  if (!option.flag.starts_with('-')) return {};
  std::string keyword = option.flag.substr(option.flag.rfind(',') + 1);
  keyword.erase(0, keyword.find_first_not_of('-'));
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

void set_option(const Option& option, nb::handle value) {
  if (nb::isinstance<nb::bool_>(value)) {
    const bool yes = nb::cast<bool>(value);
    if (option.kind == Option::Kind::toggle) return option.set(yes ? "true" : "false");
    return option.set(yes ? "yes" : "no");
  }
  if (option.kind == Option::Kind::repeated) {
    for (const nb::handle word : value) option.set(string_of(word));
    return;
  }
  const std::string list = string_of(nb::bytes(",").attr("join")(value));
  if (option.kind == Option::Kind::toggle)
    throw nb::value_error((option.flag + ": '" + list + "' is not True or False.").c_str());
  option.set(list);
}

}  // namespace

Input input_of(nb::handle data) {
  if (std::filesystem::path path; nb::try_cast(data, path)) return path;
  if (nb::hasattr(data, "cells")) return table_of(data);
  if (nb::hasattr(data, "triples")) return graph_of(data);
  return matrix_of(data);
}

std::vector<Input> inputs_of(nb::handle list) {
  std::vector<Input> inputs;
  for (const nb::handle data : list) inputs.push_back(input_of(data));
  return inputs;
}

void set_options(nb::handle keywords, const std::vector<Option>& options) {
  for (const auto& [key, value] : nb::cast<nb::dict>(keywords)) {
    const std::string keyword = text_of(key);
    const auto option = std::ranges::find(options, keyword, keyword_of);
    if (option == options.end())
      throw nb::type_error(("unexpected keyword argument '" + keyword + "'").c_str());
    if (!value.is_none()) set_option(*option, value);
  }
}

}  // namespace sameish::python
