#pragma once

// The table of the API, as people read it.

#include "engine/front/assist/assist.h"
#include "engine/front/library/api.h"

namespace lw::assist {

using front::ApiEntry;
using front::HostType;
using Owners = std::vector<std::string_view>;
using Rows = std::vector<const ApiEntry*>;

/// Whether the row is there only to give an error that says more than missing_api() could.
bool only_refuses(const ApiEntry& row);
bool is_called(const ApiEntry& row);
/// Whether it is used after `::` and not after `.`.
bool is_static(const ApiEntry& row);
/// Whether it schedules a Func or a Stage.
bool is_directive(const ApiEntry& row);

/// The rows that work, of the first of these owners that has the name.
Rows rows_named(const Owners& owners, std::string_view name);
/// Those of an owner that work, with the parts of the standard library that are written in C++ and have no row.
std::vector<std::string> names_in(std::string_view owner);
Rows constructors_of(const HostType& type);
Usage usage_of(const ApiEntry& row);
/// The type in `Expr... values` or `vector<Var> vars`: `Expr`, `Var`.
std::string_view element_type_in(std::string_view parameter);

/// Of a container, or of a generator's array of inputs or outputs. Else nothing.
const HostType* element_of(const HostType* type);
/// What a call, field or constant gives, as far as the members of that matter. `object` is what it is a member of.
const HostType* result_of(const ApiEntry& row, const HostType* object);

} // namespace lw::assist
