// What a column means, and what is known of such values before any is seen.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace sameish::matching::records {

/// The form of a field's values.
enum class FieldKind : std::uint8_t {
  text,    ///< Names, titles and categories.
  prose,   ///< Long text, compared by its words.
  code,    ///< Phones, postcodes and other identifiers, whatever their spacing.
  number,  ///< Whole numbers, which may be near or mistyped.
  amount,  ///< Signed quantities.
  date,
  row_number,   ///< Never compared.
  inner_codes,  ///< No column's: the designators inside names, such as models, sizes and parts.
};

enum class Meaning : std::uint8_t {
  unknown,
  person,  ///< A whole name, which is compared by its parts.
  given_name,
  middle_name,
  surname,
  organisation,
  address,
  house_number,
  flat,
  locality,
  postcode,
  email,
  phone,
  url,
  identifier,  ///< A number that is issued to one thing alone, such as a passport's or an ISBN.
  year,
  birth_date,
  coordinates,  ///< Both in one cell, which is compared by its parts.
  latitude,
  longitude,
  list,
};
inline constexpr Meaning kLastMeaning = Meaning::list;

/// As users read it: the meaning, or else the kind.
std::string_view kind_name(FieldKind kind, Meaning meaning);

struct Reading {
  FieldKind kind = FieldKind::text;
  Meaning meaning = Meaning::unknown;
};

/// What one of `kKindNames` stands for.
Reading reading_named(std::string_view name);

/// Adds the meaning that a column's heading and values suggest. That may change its kind.
Reading guess_meaning(std::string_view heading, std::span<const std::string_view> values,
                      FieldKind kind);

/// Whether a column that another source has as a given name and a surname may hold both.
bool may_hold_people(std::string_view heading, std::span<const std::string_view> values);

/// 2 for a heading that is "name" or "title", 1 for one that has such a word, and else 0.
int naming_rank(std::string_view heading);

/// The kind as which values of this meaning are compared, if they are of kind `found`.
FieldKind kind_for(Meaning meaning, FieldKind found);

constexpr bool is_compared_by_parts(Meaning meaning) {
  return meaning == Meaning::person || meaning == Meaning::coordinates;
}

/// Whether two columns of this meaning usually say the same of a thing. Two years or two places
/// need not.
constexpr bool has_one_role(Meaning meaning) {
  return meaning != Meaning::unknown && meaning != Meaning::year && meaning != Meaning::locality &&
         meaning != Meaning::identifier && meaning != Meaning::list && meaning != Meaning::url;
}

/// Whether few things have any one value, however many rows lack it.
constexpr bool is_personal(Meaning meaning) {
  return meaning == Meaning::identifier || meaning == Meaning::email || meaning == Meaning::phone ||
         meaning == Meaning::url || meaning == Meaning::birth_date;
}

constexpr bool is_dwelling(Meaning meaning) {
  return meaning == Meaning::house_number || meaning == Meaning::flat;
}

/// Whether the people of one household, or of one office, mostly agree in it.
constexpr bool is_shared_by_kin(Meaning meaning) {
  return meaning >= Meaning::surname && meaning <= Meaning::postcode;
}

constexpr bool is_name_part(Meaning meaning) {
  return meaning >= Meaning::given_name && meaning <= Meaning::surname;
}

}  // namespace sameish::matching::records
