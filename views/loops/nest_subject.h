#pragma once

#include "views/loops/nest_layout.h"

namespace lw {

struct Roster;

/// What a gesture is about. It points into the nest.
struct NestSubject {
    enum class Kind : uint8_t { Other, Loop, Stage, Storage, Inlined };

    Kind kind = Kind::Other;
    /// For an inlined Func, that of the stage which it is inlined into.
    const Nest::Node* node = nullptr;
    FuncId func;

    explicit operator bool() const { return node != nullptr; }
};

FuncId func_named(std::string_view name, const Roster& roster);
NestSubject subject_of(const NestLayout::Item& item, const Roster& roster);

/// The keys of the places that are meant if `dragged` is let go over an item, or over none for -1, the likeliest first:
/// a stage to inline into, then the loop round that. The key of the root is empty.
std::vector<std::string> places_meant(const NestLayout& layout, int item, const NestSubject& dragged);

} // namespace lw
