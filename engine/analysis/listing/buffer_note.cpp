#include "engine/analysis/listing/buffer_note.h"

#include "engine/analysis/coverage.h"
#include "engine/analysis/listing/bound_words.h"
#include "engine/analysis/lowered_listing.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

bool is_within(const LoopTree& tree, PlaceId inner, PlaceId outer) {
    while (inner && inner != outer) {
        inner = tree[inner].parent;
    }
    return inner == outer;
}

/// The innermost of those that are computed round a place, else any.
PlaceId production_for(const LoopTree& tree, FuncId func, PlaceId place) {
    PlaceId found;
    for (PlaceId id{0}; id.index < tree.size(); id.index++) {
        if (tree[id].kind == PlaceKind::Production && tree[id].func == func &&
            (!found || is_within(tree, place, tree[id].level))) {
            found = id;
        }
    }
    return found;
}

std::string size_words(const Box& box, Evaluator& values) {
    std::vector<Nest::Count> extents;
    for (const Interval& ends : box) {
        const auto first = values.integer(ends.min);
        const auto last = values.integer(ends.max);
        extents.push_back(first && last ? Nest::Count(std::max<int64_t>(*last - *first + 1, 0)) : std::nullopt);
    }
    return extents_text(extents);
}

void explain_input(LoweredReading& reading, BufferId id, SymbolNote& note) {
    const BufferInfo& buffer = reading.ir().buffers[id];
    std::vector<Nest::Count> extents(buffer.dimensions.size());
    std::ranges::transform(buffer.dimensions, extents.begin(), [&](const BufferInfo::Dimension& dimension) {
        return extent_value(dimension.extent, reading.values);
    });
    note.turn.clear();
    note.value = extents_text(extents);
    note.meaning = fmt::format("{} of {}.", buffer.kind == BufferKind::Input ? "An input" : "A table in the source",
                               short_name(buffer.type));
    const auto required = std::ranges::find(reading.lowered.requirements, id, &Requirement::buffer);
    for (size_t d = 0; required != reading.lowered.requirements.end() && d < required->region.size(); d++) {
        const auto [low, high] = required->region[d];
        note.steps.push_back({fmt::format("The run reads along dimension {}", d),
                              range_words(reading.values.integer(low), reading.values.integer(high))});
    }
}

/// Adds the loops out to `level` that a place is not in, as an allocation is not in those that fill it.
std::string with_inner_turns(LoweredReading& reading, const std::string& turn, PlaceId level, PlaceId place) {
    const LoopTree& tree = reading.lowered.tree;
    std::string inner;
    for (; level && !is_within(tree, place, level); level = tree[level].parent) {
        if (const auto value = tree[level].var ? reading.values.value_of_variable(tree[level].var) : std::nullopt) {
            inner = fmt::format(", {} = {}{}", reading.ir()[tree[level].var].name, value->payload, inner);
        }
    }
    return turn.empty() && !inner.empty() ? fmt::format("at{}", inner.substr(1)) : turn + inner;
}

SymbolNote::Step step_of_storage(LoweredReading& reading, const Place& storage) {
    return {
        fmt::format("Stored for {}{}", level_words(reading, storage.parent), storage.folds.empty() ? "" : ", folded"),
        extents_text(extent_values(storage.region, reading.values)),
        quotes_of(reading, {&storage.origin, 1}, storage.stage)};
}

void explain_func(LoweredReading& reading, const Listing::Line& line, SymbolNote& note) {
    const LoopTree& tree = reading.lowered.tree;
    const PlaceId production = production_for(tree, note.func, line.place);
    if (!production) {
        note.meaning = "It is inlined: computed wherever it is read, and never stored.";
        return;
    }
    const PlaceId computed = tree[production].level;
    const PlaceId stored = tree[tree[production].storage].parent;
    const bool allocates = line.stmt && reading.ir()[line.stmt].as<Allocate>();
    const BoundsTrail::Region* region = allocates ? region_at(reading.lowered, stored, production) : nullptr;
    region = region ? region : region_at(reading.lowered, computed, production);
    if (!region) {
        note.meaning = "No stage reads it here.";
        return;
    }
    note.value = size_words(region->whole, reading.values);
    note.meaning = fmt::format("What {} needs of it.", level_words(reading, region->level));
    if (region->level == computed && region->fresh != region->whole) {
        note.meaning += fmt::format(" Only {} of that is new.", size_words(region->fresh, reading.values));
    }
    note.turn = region->level == root_place ? "" : with_inner_turns(reading, note.turn, region->level, line.place);
    for (int dimension = 0; dimension < std::ssize(region->whole); dimension++) {
        note.steps.push_back(summary_of_range(reading, *region, dimension));
    }
    if (!reading.pipeline.output_of(note.func)) {
        note.steps.push_back(step_of_storage(reading, tree[tree[production].storage]));
    }
}

} // namespace

std::optional<SymbolNote> explain_buffer(LoweredReading& reading, const Listing::Line& line, SymbolNote note) {
    const Ir& ir = reading.ir();
    note.is_region = true;
    for (BufferId id{0}; id.index < ir.buffers.size(); id.index++) {
        const BufferInfo& buffer = ir.buffers[id];
        if (buffer.name == note.name && (buffer.kind == BufferKind::Input || buffer.kind == BufferKind::Constant)) {
            explain_input(reading, id, note);
            return note;
        }
        note.func = buffer.name == note.name ? buffer.func : note.func;
    }
    for (const FuncId func : reading.lowered.order) {
        note.func = reading.pipeline.funcs[func].name == note.name ? func : note.func;
    }
    if (!note.func) {
        return std::nullopt;
    }
    explain_func(reading, line, note);
    return note;
}

void explain_argument(LoweredReading& reading, VarId var, SymbolNote& note) {
    const std::optional<Scalar> value = reading.values.value_of_variable(var);
    note.value = value ? scalar_text(*value) : "";
    note.meaning = fmt::format("A scalar input of {}.", short_name(reading.ir()[var].type));
    for (const BufferInfo& buffer : reading.ir().buffers) {
        for (size_t d = 0; d < buffer.dimensions.size(); d++) {
            const auto [min, extent, stride] = buffer.dimensions[d];
            if (is_bare(min, var) || is_bare(extent, var) || is_bare(stride, var)) {
                const char* what = is_bare(min, var)      ? "first index"
                                   : is_bare(extent, var) ? "extent"
                                                          : "stride, in elements,";
                note.meaning = fmt::format("The {} of {} along dimension {}.", what, buffer.name, d);
                note.func = buffer.func;
            }
        }
    }
    note.meaning += " The caller passes it, so the code suits any value.";
}

std::optional<SymbolNote> explain_last_index(LoweredReading& reading, SymbolNote note) {
    for (const BufferInfo& buffer : reading.ir().buffers) {
        for (size_t d = 0; d < buffer.dimensions.size(); d++) {
            const auto min = reading.values.integer(buffer.dimensions[d].min);
            const auto extent = reading.values.integer(buffer.dimensions[d].extent);
            if (min && extent && note.name == last_index_name(buffer, d)) {
                note.value = std::to_string(*min + *extent - 1);
                note.meaning = fmt::format("The last index of {} along dimension {}.", buffer.name, d);
                note.func = buffer.func;
                return note;
            }
        }
    }
    return std::nullopt;
}

} // namespace lw
