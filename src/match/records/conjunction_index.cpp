#include "match/records/conjunction_index.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/group_in_blocks.hpp"
#include "core/prefetch.hpp"
#include "core/random.hpp"
#include "match/records/conjunctions.hpp"

namespace sameish::matching::records {
namespace {

/// The low bits of a term's hash pick its pass and its bucket, and the upper half is sorted on. One
/// pass is held at a time, and a bucket is sorted in the cache.
constexpr std::size_t kPasses = 4;
constexpr std::size_t kBuckets = 256;
constexpr std::size_t kRecordsPerChunk = 4096;

/// Each bucket's terms of one pass, with the records that have them.
SparseRows<Pair> terms_by_bucket(std::span<const Atoms> atoms, const Labels& firsts,
                                 Stretch records, std::size_t pass) {
  thread_local std::vector<std::uint64_t> hashes(kRecordsPerChunk * kMostConjunctions + 1);
  std::vector<std::size_t> ends(records.size());
  std::uint64_t* next = hashes.data();
  for (std::uint32_t record = records.begin; record < records.end; ++record) {
    if (firsts[record] == record) {
      atoms[record].for_each_term([&](std::uint64_t hash, bool is_term) {
        *next = hash;
        next += static_cast<unsigned>(is_term) & static_cast<unsigned>(hash % kPasses == pass);
      });
    }
    ends[record - records.begin] = static_cast<std::size_t>(next - hashes.data());
  }
  return group_by_row<Pair>(kBuckets, [&, kept = hashes.data()](auto add) {
    std::size_t at = 0;
    for (std::uint32_t record = records.begin; record < records.end; ++record) {
      for (const std::size_t end = ends[record - records.begin]; at < end; ++at)
        add(kept[at] / kPasses % kBuckets, make_pair_key(first_of(kept[at]), record));
    }
  });
}

/// A row for each term of the sorted keys that a query could walk, and find another record by.
SparseRows<std::uint32_t> shared_terms(std::span<const Pair> keys,
                                       std::span<const std::uint32_t> sources, std::size_t most) {
  const auto is_walked = [&](std::span<const Pair> list) {
    const auto source_of = [&](Pair key) { return sources[second_of(key)]; };
    while (list.size() > most) {
      if (sources.empty()) return false;
      const std::size_t own =
          std::ranges::equal_range(list, source_of(list[0]), {}, source_of).size();
      if (own <= most) return true;
      list = list.subspan(own);
    }
    return !list.empty();
  };
  SparseRows<std::uint32_t> holders;
  for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    while (end < keys.size() && first_of(keys[end]) == first_of(keys[begin])) ++end;
    const auto list = keys.subspan(begin, end - begin);
    if (list.size() < 2 || !is_walked(list)) continue;
    std::ranges::transform(list, std::back_inserter(holders.entries), second_of);
    holders.end_row();
  }
  return holders;
}

}  // namespace

ConjunctionIndex::ConjunctionIndex(const Values& values, std::span<const std::uint32_t> fields,
                                   bool pooled, std::size_t postings)
    : term_counts_(values.size()) {
  const std::uint32_t size = values.size();
  std::vector<Atoms> atoms = large_vector<Atoms>(size);
  std::vector<std::uint64_t> hashes(size);
  parallel_ranges(size, kRecordsPerChunk, [&](std::size_t begin, std::size_t end) {
    for (auto record = static_cast<std::uint32_t>(begin); record < end; ++record) {
      const Atoms& own = atoms[record] = atoms_of(values, fields, record);
      hashes[record] =
          std::reduce(own.hashes.begin(), own.hashes.end(), Random(values.sources[record]).next());
      unsigned terms = 0;
      own.for_each_term([&](std::uint64_t /*hash*/, bool is_term) { terms += is_term ? 1 : 0; });
      term_counts_[record] = static_cast<std::uint8_t>(terms);
    }
  });
  firsts_ = firsts_of_equal(hashes);
  while (squared_rarities_.size() <= postings)
    squared_rarities_.push_back(squared_rarity(squared_rarities_.size()));

  const auto sources = std::span(values.sources).first(pooled ? 0 : size);
  std::vector<SparseRows<std::uint32_t>> parts(kPasses * kBuckets);
  for (std::size_t pass = 0; pass < kPasses; ++pass) {
    std::vector<SparseRows<Pair>> chunks(ceil_div(size, kRecordsPerChunk));
    parallel_ranges(size, kRecordsPerChunk, [&](std::size_t begin, std::size_t end) {
      chunks[begin / kRecordsPerChunk] = terms_by_bucket(
          atoms, firsts_, {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)},
          pass);
    });
    parallel_ranges(kBuckets, 8, [&](std::size_t begin, std::size_t end) {
      std::vector<Pair> keys;
      for (std::size_t bucket = begin; bucket < end; ++bucket) {
        keys.clear();
        for (const SparseRows<Pair>& chunk : chunks)
          keys.insert(keys.end(), chunk.row(bucket).begin(), chunk.row(bucket).end());
        sort_pairs(keys);
        parts[pass * kBuckets + bucket] = shared_terms(keys, sources, postings);
      }
    });
  }
  atoms = std::vector<Atoms>();
  holders_ = concatenated(std::move(parts));
  terms_of_ =
      group_in_blocks<std::uint32_t>(size, holders_.rows(), [&](std::size_t term, auto add) {
        for (const std::uint32_t record : holders_.row(term))
          add(record, static_cast<std::uint32_t>(term));
      });
}

float ConjunctionIndex::squared_rarity(std::size_t holders) const {
  if (holders < squared_rarities_.size()) return squared_rarities_[holders];
  const double rarity = 1 - std::log(holders) / std::log(firsts_.size() + 1);
  return static_cast<float>(rarity * rarity);
}

/// One thread's.
class ConjunctionIndex::Finder {
 public:
  Finder(const ConjunctionIndex& index, Stretch items, const search::TermSearch& effort)
      : index_(index),
        items_(items),
        effort_(effort),
        sums_(index.firsts_.size(), effort.postings) {}

  void find(std::uint32_t query, std::vector<SparseEntry>& best) {
    const std::uint32_t first = index_.firsts_[query];
    gather_lists(first);
    const float scale = 1 / std::sqrt(static_cast<float>(index_.term_counts_[first]));
    const auto length_of = [&](std::size_t at) { return lists_[at].items.size(); };
    sums_.walk(lists_.size(), length_of, [&](std::size_t at, std::size_t most) {
      const auto list = lists_[at].items;
      if (list.size() > most) return;  // So common a conjunction says nothing.
      const float amount = index_.squared_rarity(lists_[at].holders) * scale;
      sums_.add(list.size(), [&](std::size_t posting) {
        return SparseEntry{list[posting], amount};
      });
    });
    search::TermSearch effort = effort_;
    // A copy shares all its terms with the first of its kind, even those that are in no list.
    if (first != query && first >= items_.begin && first < items_.end && effort.k > 0) {
      best.push_back({first, 1});
      --effort.k;
    }
    const auto product_of = [&](std::uint32_t item, float sum) {
      return item == first ? -1 : sum / std::sqrt(static_cast<float>(index_.term_counts_[item]));
    };
    sums_.take_best(effort, static_cast<std::uint32_t>(Random(query).next()), product_of, best);
  }

  /// Starts to fetch what two later queries will walk, each one step nearer.
  void fetch_ahead(std::uint32_t next, std::uint32_t later) const {
    for (const std::uint32_t term : index_.terms_of_.row(index_.firsts_[later]))
      prefetch(&index_.holders_.offsets[term]);
    for (const std::uint32_t term : index_.terms_of_.row(index_.firsts_[next])) {
      const auto holders = index_.holders_.row(term);
      prefetch(&holders.front());
      prefetch(&holders[holders.size() / 2]);
      prefetch(&holders.back());
    }
  }

 private:
  struct List {
    std::span<const std::uint32_t> items;
    std::size_t holders;  ///< In all sources.
  };

  void gather_lists(std::uint32_t record) {
    lists_.clear();
    for (const std::uint32_t term : index_.terms_of_.row(record)) {
      const auto holders = index_.holders_.row(term);
      auto items = holders;
      if (items_.size() < index_.firsts_.size()) {
        items = {std::ranges::lower_bound(holders, items_.begin),
                 std::ranges::lower_bound(holders, items_.end)};
      }
      if (!items.empty()) lists_.push_back({items, holders.size()});
    }
  }

  const ConjunctionIndex& index_;
  Stretch items_;
  search::TermSearch effort_;
  search::ItemSums sums_;
  std::vector<List> lists_;
};

SparseRows<SparseEntry> ConjunctionIndex::find(std::span<const std::uint32_t> queries,
                                               Stretch items,
                                               const search::TermSearch& effort) const {
  return search::find_for_each(queries.size(), [&] {
    return [&, finder = Finder(*this, items, effort)](std::size_t at,
                                                      std::vector<SparseEntry>& best) mutable {
      if (at + 2 < queries.size()) finder.fetch_ahead(queries[at + 1], queries[at + 2]);
      finder.find(queries[at], best);
    };
  });
}

}  // namespace sameish::matching::records
