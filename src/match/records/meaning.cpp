#include "match/records/meaning.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "core/strings.hpp"
#include "text/addresses.hpp"
#include "text/amounts.hpp"
#include "text/coordinates.hpp"
#include "text/organisations.hpp"
#include "text/person_names.hpp"
#include "text/plain_text.hpp"
#include "text/web_addresses.hpp"
#include "text/words.hpp"

namespace sameish::matching::records {
namespace {

constexpr std::array<std::string_view, 8> kFormNames{
    "text", "long text", "code", "number", "amount", "date", "row number", "inner codes"};
constexpr std::array<std::string_view, 21> kMeaningNames{
    "",         "person",       "given name", "middle name", "surname",    "organisation",
    "address",  "house number", "flat",       "locality",    "postcode",   "email",
    "phone",    "url",          "identifier", "year",        "birth date", "coordinates",
    "latitude", "longitude",    "list"};
static_assert(kMeaningNames.size() == static_cast<std::size_t>(kLastMeaning) + 1);

/// A heading in words, with camel case undone.
class Heading {
 public:
  explicit Heading(std::string_view name) {
    std::string spaced;
    for (const char letter : name) {
      const bool follows_small = !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z';
      if (follows_small && letter >= 'A' && letter <= 'Z') spaced += ' ';
      spaced += letter;
    }
    words_ = text::plain_text(spaced);
    tight_ = text::without_spaces(words_);
  }

  /// Whether it has one of these words.
  bool has(std::string_view words) const {
    return any_of(words, [&](std::string_view word) { return text::is_among(word, words_); });
  }
  /// Whether one of these is inside it, whatever its spaces.
  bool contains(std::string_view parts) const {
    return any_of(parts, [&](std::string_view part) { return tight_.find(part) != tight_.npos; });
  }
  /// Whether it is one of these as a whole.
  bool is(std::string_view wholes) const { return text::is_among(tight_, wholes); }

 private:
  template <class Test>
  static bool any_of(std::string_view words, const Test& test) {
    return std::ranges::any_of(split(words, ' '), test);
  }

  std::string words_;
  std::string tight_;
};

/// The items of a list are names or tags, of at most half a line. A title has a bar before the name
/// of its site, and a semicolon ends an HTML entity.
bool is_shaped_as_list(std::string_view value) {
  constexpr std::size_t kLongestItem = 40;
  const auto items = split(value, value.find('|') == value.npos ? ';' : '|');
  return value.find('&') == value.npos && items.size() > 1 &&
         2 * std::ranges::count_if(items, [](std::string_view item) {
           return text::letter_count(item) <= kLongestItem;
         }) > std::ssize(items);
}

class Guess {
 public:
  Guess(std::string_view heading, std::span<const std::string_view> values)
      : heading_(heading), values_(values) {}

  Meaning meaning(FieldKind kind) const {
    if (kind == FieldKind::date)
      return heading_.contains("birth born geburt naissance nacimiento") || heading_.has("dob")
                 ? Meaning::birth_date
                 : Meaning::unknown;
    if (most([](auto value) { return !text::normal_email(value).empty(); }) &&
        kind != FieldKind::prose)
      return Meaning::email;
    if (most(text::is_shaped_as_url)) return Meaning::url;
    if (most([](auto value) { return text::parse_coordinates(value).has_value(); }))
      return Meaning::coordinates;
    if (share([](auto value) { return value.find_first_of(text::kDigits) != value.npos; }) > 0.5) {
      if (const Meaning found = of_numbers(kind); found != Meaning::unknown) return found;
    }
    if (most(is_shaped_as_list)) return Meaning::list;
    return kind == FieldKind::text ? of_text() : Meaning::unknown;
  }

  bool may_hold_people() const {
    return (heading_.contains("name nom") || names_a_person()) && !names_an_organisation() &&
           most(text::is_shaped_as_person);
  }

 private:
  template <class Test>
  double share(const Test& test) const {
    // A few hundred values show a share well enough, and some tests are slow.
    const auto some = values_.first(std::min<std::size_t>(values_.size(), 300));
    return static_cast<double>(std::ranges::count_if(some, test)) /
           static_cast<double>(some.size());
  }
  template <class Test>
  bool most(const Test& test) const {
    return share(test) > 0.6;
  }
  bool are_between(double low, double high) const {
    return share([&](std::string_view value) {
             const auto number = text::parse_amount(value, text::DecimalMark::point);
             return number && *number >= low && *number <= high;
           }) > 0.95;
  }

  Meaning of_numbers(FieldKind kind) const {
    const bool is_numeric = kind == FieldKind::amount || kind == FieldKind::number;
    if (is_numeric && heading_.has("lat latitude")) return Meaning::latitude;
    if (is_numeric && heading_.has("lon lng long longitude")) return Meaning::longitude;
    if (heading_.contains("phone mobile telefon") || heading_.has("tel fax cell"))
      return Meaning::phone;
    if (heading_.contains("postcode postal zipcode") || heading_.has("zip plz cep"))
      return Meaning::postcode;
    if (heading_.contains("passport nationalid socsec socialsec taxid licensenumber licencenumber "
                          "barcode") ||
        heading_.has("ssn nhs nino isbn ean gtin upc vin lei orcid"))
      return Meaning::identifier;
    if (heading_.contains("housen streetn hausn huisn buildingn") && !heading_.contains("name"))
      return Meaning::house_number;
    if (heading_.has("flat apt apartment suite") && !heading_.contains("price rate"))
      return Meaning::flat;
    // Years of print and of living memory. Other numbers seldom all fall among them.
    const bool is_whole =
        most([](auto value) { return value.size() == 4 || value.ends_with(".0"); });
    if ((is_whole && are_between(1450, 2100)) || (heading_.is("year") && kind == FieldKind::code))
      return Meaning::year;
    return Meaning::unknown;
  }

  bool names_a_person() const {
    return heading_.contains(
        "fullname person customer patient contact employee student member "
        "author owner");
  }
  bool names_an_organisation() const {
    return heading_.contains(
               "company organi employer business firm supplier vendor manufacturer "
               "institution affiliation") ||
           heading_.has("org");
  }

  Meaning of_text() const {
    const bool is_name = heading_.contains("name nm");
    const bool given = heading_.contains("forename fname vorname prenom voornaam") ||
                       heading_.is("first given") || (is_name && heading_.contains("first given"));
    const bool family = heading_.contains("surname nachname apellido cognome achternaam") ||
                        heading_.has("lname") || heading_.is("last family") ||
                        (is_name && heading_.contains("last family"));
    if (given && family) return Meaning::person;
    if (given && !heading_.contains("ofname")) return Meaning::given_name;
    if (family) return Meaning::surname;
    if (heading_.contains("middle") || heading_.is("initial initials mi"))
      return Meaning::middle_name;
    if (most(text::is_shaped_as_address) ||
        (heading_.contains("addr street strasse adres direccion") &&
         !heading_.contains("type city state country town")))
      return Meaning::address;
    if (heading_.contains("city town suburb county country province locality") ||
        heading_.has("state region ort stadt ville"))
      return Meaning::locality;
    const double with_legal_form =
        share([](auto value) { return text::ends_with_legal_form(text::plain_text(value)); });
    if (names_an_organisation() || with_legal_form > 0.2) return Meaning::organisation;
    // The list has English names, which a third of the people of most Western tables bear.
    const auto bears_listed_name = [](std::string_view value) {
      return text::is_listed_given_name(text::plain_text(text::parse_person_name(value).given));
    };
    const double listed = share(bears_listed_name);
    if (share(text::is_shaped_as_person) > 0.8 &&
        (listed > 0.5 || (is_name && (listed > 0.2 || names_a_person()))))
      return Meaning::person;
    return listed > 0.6 && !most([](auto value) { return value.find(' ') != value.npos; })
               ? Meaning::given_name
               : Meaning::unknown;
  }

  Heading heading_;
  std::span<const std::string_view> values_;
};

}  // namespace

std::string_view kind_name(FieldKind kind, Meaning meaning) {
  return meaning == Meaning::unknown ? kFormNames[static_cast<std::size_t>(kind)]
                                     : kMeaningNames[static_cast<std::size_t>(meaning)];
}

Reading reading_named(std::string_view name) {
  const std::string words = text::plain_text(name);
  const auto meaning = std::ranges::find(kMeaningNames, words);
  if (meaning == kMeaningNames.end())
    return {static_cast<FieldKind>(std::ranges::find(kFormNames, words) - kFormNames.begin())};
  const auto found = static_cast<Meaning>(meaning - kMeaningNames.begin());
  return {kind_for(found, FieldKind::text), found};
}

FieldKind kind_for(Meaning meaning, FieldKind found) {
  switch (meaning) {
    case Meaning::unknown:
      return found;
    case Meaning::house_number:
    case Meaning::flat:
    case Meaning::postcode:
    case Meaning::email:
    case Meaning::phone:
    case Meaning::url:
    case Meaning::identifier:
      return FieldKind::code;
    case Meaning::year:
      return FieldKind::number;
    case Meaning::birth_date:
      return FieldKind::date;
    case Meaning::latitude:
    case Meaning::longitude:
      return FieldKind::amount;
    case Meaning::list:
      return found == FieldKind::prose ? found : FieldKind::text;
    default:
      return FieldKind::text;
  }
}

Reading guess_meaning(std::string_view heading, std::span<const std::string_view> values,
                      FieldKind kind) {
  const Meaning meaning = Guess(heading, values).meaning(kind);
  return {kind_for(meaning, kind), meaning};
}

int naming_rank(std::string_view heading) {
  constexpr std::string_view kWords = "name title label titel titre titulo nom nombre nome naam";
  const Heading words(heading);
  return words.is(kWords) ? 2 : words.has(kWords) ? 1 : 0;
}

bool may_hold_people(std::string_view heading, std::span<const std::string_view> values) {
  return !values.empty() && Guess(heading, values).may_hold_people();
}

}  // namespace sameish::matching::records
