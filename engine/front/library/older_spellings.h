#pragma once

// Spellings that Halide has dropped. They work, with a notice that gives today's form.

#include "engine/front/host/value.h"

namespace lw::front {

class Builder;
class Interpreter;
struct Call;

/// With a `replacement`, it offers that as the fix for the span.
void notice_older(Builder& builder, Span span, std::string_view old, std::string_view today,
                  std::optional<std::string> replacement = {});
/// For a row that only has another name today.
void notice_renamed(const Call& c, std::string_view today);
/// For mins and extents that stand without braces, from argument `first` on.
void notice_flat_region(const Call& c, size_t first);
/// Whether a vector of pairs of Exprs stands where a Region is wanted.
bool is_older_region(const HostType* from, const HostType* to);
Value region_from_pairs(Interpreter& interpreter, Builder& builder, const Value& pairs, const HostType* region);
/// The `Buffer<T>` that an `Image<T>` is today, with the notice. Nothing for another type.
const HostType* buffer_for_image(Interpreter& interpreter, Builder& builder, const HostType* type, Span span);

} // namespace lw::front
