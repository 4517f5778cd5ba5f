#pragma once

// What the parts of the standard library share with each other and with the interpreter.

#include "engine/front/library/api.h"

namespace lw::front {

/// What `<<` writes for a value, or nothing for one that it cannot write.
std::optional<std::string> streamed_text(const Value& value);
/// Carries out `stream << value` or `stream >> value`. Says whether the library has that operator.
bool use_stream(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& stream,
                const Value& value);
bool stream_has_failed(const Object& stream);
/// Puts the parts of a new map or set in order, and keeps the first of those with equal keys.
void sort_map(Interpreter& interpreter, const Value& map);

/// Part of a container, between two iterators.
struct Slice {
    Value container;
    ptrdiff_t begin = 0;
    ptrdiff_t end = 0;
};

/// Of two arguments, which may be the same one.
Slice slice_between(const Call& c, size_t first, size_t last);
/// The same, in the container that the call is made on.
Slice own_slice(const Call& c, size_t first, size_t last);
/// The elements between two arguments, which may be iterators of any kind, as elements of the call's own container.
std::vector<Ref> copies_between(const Call& c, size_t first, size_t last);

/// A name that is written in C++, and interpreted like the user's own. Names that begin with `__` are internal.
struct SourceRow {
    std::string_view name;
    std::string_view source;
    std::string_view owner = "std";
};

using SourceRows = std::span<const SourceRow>;
SourceRows algorithm_sources();
SourceRows class_sources();
SourceRows random_sources();
SourceRows trait_sources();
SourceRows program_sources();

// These join the table as parts of those above.
ApiRows memory_api();
ApiRows number_text_api();
ApiRows special_api();
SourceRows c_sources();
SourceRows clock_sources();
SourceRows holder_sources();
SourceRows math_sources();
SourceRows order_sources();
SourceRows search_sources();
SourceRows utility_sources();

/// Keeps the text for good. For building the table only, which one thread does.
SourceRow made_row(std::string_view name, std::string source, std::string_view owner = "std");
/// A family has several names, separated by spaces, and one text, in which `{0}` stands for the name.
std::vector<SourceRow> rows_of_families(SourceRows families);
/// The functions of <cmath> for `long double`, and as g++ has them built in.
std::vector<SourceRow> real_function_aliases();
/// A pair or tuple.
Value give_parts(const Call& c, Values parts);

template <typename Row>
std::vector<Row> joined_rows(std::initializer_list<std::span<const Row>> parts) {
    std::vector<Row> all;
    for (const std::span<const Row> part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

} // namespace lw::front
