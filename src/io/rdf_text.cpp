// N-Triples, N-Quads, Turtle and TriG, through serd. The names of graphs are ignored.
#include <fmt/core.h>
#include <serd/serd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <memory>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/rdf_file.hpp"
#include "io/text_stream.hpp"

namespace sameish {
namespace {

std::string_view text_of(const SerdNode& node) {
  return {reinterpret_cast<const char*>(node.buf), node.n_bytes};
}

bool is_line_based(RdfFormat format) {
  return format == RdfFormat::n_triples || format == RdfFormat::n_quads;
}

class SerdParser {
 public:
  SerdParser(const RdfFile& file, KnowledgeGraph& graph) : file_(file), graph_(graph) {
    const SerdNode base = serd_node_from_string(
        SERD_URI, reinterpret_cast<const std::uint8_t*>(file.base_iri.c_str()));
    environment_.reset(serd_env_new(&base));
  }

  /// Parses `block`, and after it the rest of `stream` if there is one. serd gives no line for an
  /// undefined prefix, nor where it just stops, so those are exact only with a `page_size` of 1.
  void parse(TextBlock& block, TextStream* stream, std::size_t page_size) {
    if (block.text.empty()) return;
    block_ = &block;
    stream_ = stream;
    first_line_ = block.first_line;
    constexpr std::array kSyntaxes{SERD_NTRIPLES, SERD_NQUADS, SERD_TURTLE, SERD_TRIG};
    const std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader(
        serd_reader_new(kSyntaxes.at(static_cast<std::size_t>(file_.format)), this, nullptr,
                        on_base, on_prefix, on_statement, nullptr),
        serd_reader_free);
    serd_reader_set_strict(reader.get(), true);
    serd_reader_set_error_sink(reader.get(), on_error, this);
    const SerdStatus status = serd_reader_read_source(
        reader.get(), on_read, [](void*) { return 0; }, this,
        reinterpret_cast<const std::uint8_t*>(""), page_size);
    if (error_) std::rethrow_exception(error_);
    if (status != SERD_SUCCESS || !drained_) refuse_syntax(file_, line(), "unexpected text");
  }

 private:
  /// Exceptions may not cross serd's C frames, so the first one waits until it has returned.
  template <class Step>
  static SerdStatus guarded(void* handle, const Step& step) {
    auto& self = *static_cast<SerdParser*>(handle);
    try {
      if (!self.error_) step(self);
    } catch (...) {
      self.error_ = std::current_exception();
    }
    return self.error_ ? SERD_ERR_UNKNOWN : SERD_SUCCESS;
  }

  static std::size_t on_read(void* buffer, std::size_t /*size*/, std::size_t wanted, void* handle) {
    std::size_t given = 0;
    guarded(handle, [&](SerdParser& self) {
      if (self.position_ == self.block_->text.size() && self.stream_ != nullptr) {
        *self.block_ = self.stream_->next();
        self.position_ = 0;
      }
      given = self.block_->text.copy(static_cast<char*>(buffer), wanted, self.position_);
      self.position_ += given;
      self.drained_ = given < wanted;
    });
    return given;
  }

  static SerdStatus on_error(void* handle, const SerdError* error) {
    return guarded(handle, [&](SerdParser& self) {
      std::array<char, 256> cause{};
      std::vsnprintf(cause.data(), cause.size(), error->fmt, *error->args);
      refuse_syntax(self.file_, self.first_line_ + error->line - 1, cause.data());
    });
  }

  static SerdStatus on_base(void* handle, const SerdNode* iri) {
    return serd_env_set_base_uri(static_cast<SerdParser*>(handle)->environment_.get(), iri);
  }

  static SerdStatus on_prefix(void* handle, const SerdNode* name, const SerdNode* iri) {
    return guarded(handle, [&](SerdParser& self) {
      serd_env_set_prefix(self.environment_.get(), name, iri);
      self.graph_.prefixes.emplace(text_of(*name), self.name_of(*iri));
    });
  }

  static SerdStatus on_statement(void* handle, SerdStatementFlags /*flags*/,
                                 const SerdNode* /*graph*/, const SerdNode* subject,
                                 const SerdNode* predicate, const SerdNode* object,
                                 const SerdNode* datatype, const SerdNode* language) {
    return guarded(handle, [&](SerdParser& self) {
      KnowledgeGraph& graph = self.graph_;
      const NodeId from = graph.names.intern(self.name_of(*subject));
      const NodeId by = graph.names.intern(self.name_of(*predicate));
      if (object->type != SERD_LITERAL) {
        graph.edges.push_back({from, by, graph.names.intern(self.name_of(*object))});
        return;
      }
      const Literal value{text_of(*object), language ? text_of(*language) : "",
                          datatype ? self.name_of(*datatype) : ""};
      graph.attributes.push_back({from, by, graph.intern_literal(value)});
    });
  }

  /// Valid until the next call.
  std::string_view name_of(const SerdNode& node) {
    if (node.type == SERD_BLANK) return name_.assign(file_.blank_prefix).append(text_of(node));
    if (node.type == SERD_URI && serd_uri_string_has_scheme(node.buf)) return text_of(node);
    SerdNode expanded = serd_env_expand_node(environment_.get(), &node);
    name_ = text_of(expanded);
    serd_node_free(&expanded);
    if (name_.empty()) refuse_name(text_of(node));
    return name_;
  }

  [[noreturn]] void refuse_name(std::string_view name) {
    if (is_line_based(file_.format)) {
      refuse_syntax(file_, line(), fmt::format("'{}' is not an IRI in angle brackets", name));
    }
    refuse({display_name(file_.path), line()},
           fmt::format("the prefix of '{}' is not defined", name),
           "Declare it with @prefix above this line");
  }

  /// The line of the last byte that serd has taken.
  std::size_t line() const {
    const std::string_view taken(block_->text.data(), position_ == 0 ? 0 : position_ - 1);
    return block_->first_line + static_cast<std::size_t>(std::ranges::count(taken, '\n'));
  }

  const RdfFile& file_;
  KnowledgeGraph& graph_;
  std::unique_ptr<SerdEnv, decltype(&serd_env_free)> environment_{nullptr, serd_env_free};
  TextBlock* block_ = nullptr;
  TextStream* stream_ = nullptr;
  std::size_t position_ = 0;
  std::size_t first_line_ = 1;
  bool drained_ = false;
  std::string name_;
  std::exception_ptr error_;
};

void parse_lines(const RdfFile& file, TextBlock& block, KnowledgeGraph& graph) {
  try {
    SerdParser(file, graph).parse(block, nullptr, 1 << 14);
  } catch (const InputError&) {
    SerdParser(file, graph).parse(block, nullptr, 1);  // Fails again, and knows the line.
    throw;
  }
}

}  // namespace

void parse_rdf_text(const RdfFile& file, Reading& reading, KnowledgeGraph& graph) {
  TextStream stream(file.path, reading);
  if (!is_line_based(file.format)) {
    TextBlock block = stream.next();
    return SerdParser(file, graph).parse(block, &stream, 1);
  }

  // Each block becomes a small graph, and these are joined in order, so that nodes get the same
  // numbers on any number of threads.
  struct Part {
    TextBlock block;
    KnowledgeGraph graph;
  };
  parallel_pipeline([&]() -> PipelineItem {
    const auto part = std::make_shared<Part>();
    part->block = stream.next();
    if (part->block.text.empty()) return {};
    return {[&file, part] { parse_lines(file, part->block, part->graph); },
            [&graph, part] { graph.append(part->graph); }};
  });
}

}  // namespace sameish
