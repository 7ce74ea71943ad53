// What every kind of evidence offers the matcher: likely partners, features of a pair, and words.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "match/entities/match_graph.hpp"

namespace sameish::matching {

/// Two items that may be the same.
struct Match {
  Item a;  ///< The smaller.
  Item b;
  float probability;

  Pair ends() const { return make_pair_key(a, b); }
};

/// What the matcher holds true so far.
struct Beliefs {
  std::vector<Match> matches;  ///< Known and found.
};

/// A part of a link's reason, which takes the strongest few. A shared rare name has a strength of
/// about 0.5, and a faint hint 0.03.
struct Phrase {
  float strength;  ///< From 0 to 1.
  std::string text;
  data::NodeId about = kNone;  ///< A reason names each node once.
  bool is_against = false;     ///< Such a phrase ends the reason, whatever its strength.
};

/// A number that describes a pair, whichever way round it is taken. `Evidence::declare` gives one.
struct Feature {
  std::size_t column;
};

/// One that has a value for (a, b), and another for (b, a).
struct DirectedFeature {
  std::size_t column;
};

/// How alike two items are overall, from 0 to 1. Every kind of evidence has this feature, which
/// serves before anything is learned.
inline constexpr Feature kSimilarity{0};

/// Where one kind of evidence writes the features of one pair.
class Features {
 public:
  explicit Features(float* values) : values_(values) {}

  void set(Feature feature, float value) const { values_[feature.column] = value; }
  void set(DirectedFeature feature, float a_to_b, float b_to_a) const {
    values_[feature.column] = a_to_b;
    values_[feature.column + 1] = b_to_a;
  }

 private:
  float* values_;
};

class Evidence {
 public:
  virtual ~Evidence() = default;

  /// The name of each column that `compare` writes. A directed feature takes two.
  const std::vector<std::string>& feature_names() const { return names_; }
  std::span<const DirectedFeature> directed_features() const { return directed_; }

  /// Whether `propose` finds other partners once there are other matches.
  virtual bool follows_matches() const { return false; }

  /// Whether it compares what the two are called, or their other literals.
  virtual bool reads_literals() const { return false; }

  /// A pair's own match may not count for that pair, so that known links can train the decision.
  virtual void learn(const Beliefs& /*beliefs*/) {}

  /// For each query, about `k` of the `items` that may be its partner, the likeliest first. No rows
  /// at all if this evidence only judges. It should take about linear time, as src/search does.
  virtual SparseRows<Item> propose(std::span<const Item> /*queries*/,
                                   std::span<const Item> /*items*/, std::size_t /*k*/) const {
    return {};
  }

  /// Sets every feature, to a value of about 1 in size. Threads call this at once.
  virtual void compare(Item a, Item b, Features features) const = 0;
  /// Adds what speaks for the pair, in the data's own terms. Threads call this at once.
  virtual void explain(Item a, Item b, std::vector<Phrase>& phrases) const = 0;

 protected:
  /// Call these while the evidence is constructed, as in `Feature ratio_ = declare("ratio");`.
  Feature declare(std::string name) {
    names_.push_back(std::move(name));
    return {names_.size() - 1};
  }
  DirectedFeature declare_directed(const std::string& name) {
    directed_.push_back({declare(name + ", one way").column});
    declare(name + ", the other way");
    return directed_.back();
  }

 private:
  std::vector<std::string> names_{"similarity"};
  std::vector<DirectedFeature> directed_;
};

}  // namespace sameish::matching
