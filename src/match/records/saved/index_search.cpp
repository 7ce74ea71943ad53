#include "match/records/saved/index_search.hpp"

#include <xxhash.h>

#include <cmath>

#include "match/records/conjunctions.hpp"

namespace sameish::matching::records {
namespace {

/// Of the saved records with a key's value. More than one, in case some are ruled out.
constexpr std::size_t kMostHoldersOfKey = 8;

std::uint32_t searched_sources(const SavedHead& head) {
  return is_pooled(head.populations()) ? 1 : static_cast<std::uint32_t>(head.populations());
}

}  // namespace

std::uint64_t hash_of_terms(std::span<const SparseEntry> terms, std::uint32_t source) {
  return XXH3_64bits_withSeed(terms.data(), terms.size_bytes(), source);
}

std::vector<bool> first_of_equals(const SparseMatrix& terms,
                                  std::span<const std::uint32_t> sources) {
  std::vector<std::uint64_t> hashes(terms.rows());
  for (std::size_t record = 0; record < hashes.size(); ++record)
    hashes[record] = hash_of_terms(terms.row(record), sources[record]);
  return first_of_equals(hashes);
}

std::vector<bool> first_of_equals(std::span<const std::uint64_t> hashes) {
  const Labels firsts = firsts_of_equal(hashes);
  std::vector<bool> is_first(firsts.size());
  for (const std::uint32_t first : firsts) is_first[first] = true;
  return is_first;
}

SparseMatrix search_terms(const WorkingSet& set, const SavedTables& saved, std::size_t search) {
  const Values& values = set.prepared().values;
  if (search != kByConjunction) return all_grams_in_search(values, saved.head.plan, search);
  const TermRows terms = conjunctions_of(values, saved.head.plan.fields);
  const TermTable own = count_terms(terms);
  const auto weight = [&](std::uint32_t term) {
    float count = own.of(term);
    for (std::uint32_t source = 0; source < searched_sources(saved.head); ++source) {
      const auto [begin, end] = saved.searches[search].find(key_of_term(source, term));
      count += static_cast<float>(end - begin);
    }
    return weight_among(saved.size() + values.size(), count);
  };
  SparseMatrix weighed;
  extend_weighed(terms, weight, weighed);
  return weighed;
}

/// One thread's. The unplaced records stand behind the saved ones, by their places.
class IndexSearch::Searcher {
 public:
  Searcher(const IndexSearch& index, std::size_t search, std::size_t breadth = 1)
      : batch_(index.batch_),
        unplaced_(index.unplaced_.records),
        stored_(batch_.saved().searches[search]),
        own_(index.own_[search]),
        sums_(batch_.saved().size() + unplaced_.size(), breadth * effort_of(search, 0).postings) {}

  void find(std::uint32_t asker, std::span<const SparseEntry> terms, std::uint32_t source,
            search::TermSearch effort, std::vector<Pair>& pairs) {
    lists_.clear();
    for (const auto& [term, weight] : terms) {
      const std::uint32_t key = key_of_term(source, term);
      const List list{stored_.find(key), own_.find(key), weight};
      if (list.size() > 0) lists_.push_back(list);
    }
    Random random(asker);
    const auto length_of = [&](std::size_t at) { return lists_[at].size(); };
    sums_.walk(lists_.size(), length_of, [&](std::size_t at, std::size_t most) {
      List& list = lists_[at];
      if (list.size() > most) {
        keep_some(list.own, most / 2, random);
        keep_some(list.stored, most - (list.own.second - list.own.first), random);
      }
      add(list);
    });

    const std::uint32_t saved = batch_.saved().size();
    const auto record_of = [&](std::uint32_t item) {
      return item < saved ? item : unplaced_[item - saved];
    };
    const auto unless_gone = [&](std::uint32_t item, float sum) {
      const bool is_gone =
          (item < saved && batch_.is_unplaced(item)) || batch_.is_removed(record_of(item));
      return is_gone || record_of(item) == asker ? -1 : sum;
    };
    best_.clear();
    sums_.take_best(effort, static_cast<std::uint32_t>(random.next()), unless_gone, best_);
    for (const SparseEntry& one : best_)
      pairs.push_back(unordered_pair(asker, record_of(one.column)));
  }

 private:
  using Range = std::pair<std::size_t, std::size_t>;
  struct List {
    Range stored;
    Range own;
    float weight;
    std::size_t size() const { return stored.second - stored.first + own.second - own.first; }
  };

  static void keep_some(Range& range, std::size_t most, Random& random) {
    if (range.second - range.first <= most) return;
    range.first += random.below(range.second - range.first - most);
    range.second = range.first + most;
  }

  void add(const List& list) {
    const auto amount = [&](std::uint8_t weight) {
      return list.weight * static_cast<float>(weight);
    };
    const auto words = stored_.words.range(list.stored.first, list.stored.second);
    const auto weights = stored_.weights.range(list.stored.first, list.stored.second);
    sums_.add(words.size(), [&](std::size_t at) {
      return SparseEntry{batch_.saved().checked(stored_.record_in(words[at])), amount(weights[at])};
    });
    sums_.add(list.own.second - list.own.first, [&](std::size_t number) {
      const std::size_t at = list.own.first + number;
      return SparseEntry{batch_.saved().size() + own_.record_in(own_.words[at]),
                         amount(own_.weights[at])};
    });
  }

  const Batch& batch_;
  const std::vector<std::uint32_t>& unplaced_;
  const StoredPostings& stored_;
  const Postings& own_;
  search::ItemSums sums_;
  std::vector<List> lists_;
  std::vector<SparseEntry> best_;
};

IndexSearch::IndexSearch(const Batch& batch, const WorkingSet& unplaced)
    : batch_(batch), unplaced_(askers_in(unplaced)) {
  const SavedTables& saved = batch.saved();
  for (const SparseMatrix& terms : unplaced_.terms) {
    const std::vector<bool> is_first = first_of_equals(terms, unplaced_.sources);
    own_.push_back(make_postings(terms.rows(), [&](const auto& add) {
      add_postings_of(terms, unplaced_.sources, is_first, is_pooled(saved.head.populations()), add);
    }));
  }
  const auto add_holders = [&](std::uint32_t term, std::uint32_t place, std::uint8_t /*weight*/) {
    const std::uint32_t record = unplaced_.records[place];
    for (const std::uint32_t holder : saved.holders(saved.keys, term, kMostHoldersOfKey)) {
      if (holder != record && !batch.is_removed(holder))
        by_key_.push_back(unordered_pair(holder, record));
    }
  };
  add_key_postings(unplaced.prepared().values, saved.head.keys, add_holders);
}

IndexSearch::Askers IndexSearch::askers_in(const WorkingSet& set) const {
  Askers askers{set.records(), set.prepared().values.sources, {}};
  for (std::size_t search = 0; search < batch_.saved().searches.size(); ++search)
    askers.terms.push_back(search_terms(set, batch_.saved(), search));
  return askers;
}

std::vector<Pair> IndexSearch::find(const Askers& askers, bool across_only,
                                    const OnProgress& progress) const {
  constexpr std::size_t kGrain = 64;
  const SavedHead& head = batch_.saved().head;
  const bool pooled = is_pooled(head.populations());
  std::vector<std::vector<Pair>> parts(ceil_div(askers.records.size(), kGrain));
  parallel_ranges(askers.records.size(), kGrain, [&](std::size_t begin, std::size_t end) {
    progress(begin, askers.records.size());
    for (std::size_t search = 0; search < askers.terms.size(); ++search) {
      Searcher searcher(*this, search);
      for (std::size_t at = begin; at < end; ++at) {
        for (std::uint32_t source = 0; source < searched_sources(head); ++source) {
          const bool across = pooled || source != askers.sources[at];
          if (!across && (across_only || head.duplicates == false)) continue;
          searcher.find(askers.records[at], askers.terms[search].row(at), source,
                        effort_of(search, neighbours_wanted(head.populations(), across)),
                        parts[begin / kGrain]);
        }
      }
    }
  });
  std::vector<Pair> pairs = joined_rows(parts).entries;
  sort_unique(pairs);
  return pairs;
}

std::vector<Pair> IndexSearch::candidates(const OnProgress& progress) const {
  std::vector<Pair> pairs = find(unplaced_, false, progress);
  pairs.insert(pairs.end(), by_key_.begin(), by_key_.end());
  return pairs;
}

std::vector<std::uint32_t> IndexSearch::nearest(std::span<const std::uint32_t> sources,
                                                std::size_t k, std::size_t breadth) const {
  const std::uint32_t asker = unplaced_.records[0];
  const bool pooled = is_pooled(batch_.saved().head.populations());
  std::vector<Pair> pairs = by_key_;
  for (std::size_t search = 0; search < unplaced_.terms.size(); ++search) {
    Searcher searcher(*this, search, breadth);
    const search::TermSearch effort = effort_of(search, pooled ? 2 * k : k);
    for (const std::uint32_t source : sources.first(pooled ? 1 : sources.size()))
      searcher.find(asker, unplaced_.terms[search].row(0), pooled ? 0 : source, effort, pairs);
  }
  std::vector<std::uint32_t> records(pairs.size());
  std::ranges::transform(pairs, records.begin(), first_of);
  sort_records(records);
  return records;
}

std::vector<Pair> IndexSearch::rivals(const WorkingSet& set, const OnProgress& progress) const {
  return find(askers_in(set), true, progress);
}

}  // namespace sameish::matching::records
