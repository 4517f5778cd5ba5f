// The directives that say where a Func is computed and stored, over which region and in what layout.

#include "engine/analysis/figures.h"
#include "engine/live/steps/story/patches.h"
#include "engine/live/steps/story/telling.h"

namespace lw::walk {
namespace {

/// For all turns if one formula holds for them, and else for one.
void show_region(Telling& telling, std::span<const Patch> patches, const std::string& remark) {
    if (patches.empty()) {
        return;
    }
    if (const auto region = region_text(telling.after, telling.call.func, patches)) {
        telling.show(*region, remark);
    } else {
        const auto one = patches.subspan(std::min<size_t>(1, patches.size() - 1), 1);
        telling.show(region_text(telling.after, telling.call.func, one).value_or(""),
                     "when " + turns_text(telling.after, one.front()));
    }
}

std::vector<const Trace::Room*> rooms_of(const Played& played, FuncId func) {
    const GridId grid = grid_of_func(played.trace, func);
    std::vector<const Trace::Room*> rooms;
    for (const Trace::Room& room : played.trace.rooms) {
        if (grid && room.grid == grid) {
            rooms.push_back(&room);
        }
    }
    return rooms;
}

/// "8 allocations of 48 B".
std::string allocations_of(const Played& played, FuncId func) {
    const std::vector<const Trace::Room*> rooms = rooms_of(played, func);
    if (rooms.empty()) {
        return "no allocation";
    }
    const auto [least, most] = std::ranges::minmax(rooms, {}, &Trace::Room::bytes);
    return fmt::format("{} of {}{}", count_text(std::ssize(rooms), "allocation"),
                       least->bytes == most->bytes ? "" : "up to ", bytes_text(most->bytes));
}

const std::string& dimension_name(const Telling& telling, int dimension) {
    return telling.after.name(telling.after.pipeline.funcs[telling.call.func].args[dimension]);
}

/// Gives whether there are any.
bool show_folds(Telling& telling) {
    const std::vector<const Trace::Room*> rooms = rooms_of(telling.after, telling.call.func);
    if (rooms.empty()) {
        return false;
    }
    const size_t dimensions = telling.after.pipeline.funcs[telling.call.func].args.size();
    for (const Trace::Room::Fold& fold : rooms.front()->folds) {
        telling.show(fmt::format("slot = {} % {}", dimension_name(telling, fold.dimension), fold.slot_count),
                     "a ring of " + count_text(fold.slot_count, slice_noun(fold.dimension, dimensions)));
    }
    return !rooms.front()->folds.empty();
}

const Slide* slide_of(const Played& played, FuncId func) {
    const auto slides = [&](const Place& place) { return place.func == func && !place.slides.empty(); };
    const auto found = std::ranges::find_if(played.tree, slides);
    return found == played.tree.end() ? nullptr : &found->slides.back();
}

void tell_of_window(Telling& telling, const Slide& slide) {
    const Played& played = telling.after;
    std::vector<Patch> steady = patches_of(played, telling.call.func);
    std::erase_if(steady, [&](const Patch& patch) {
        return std::ranges::any_of(patch.turns, [&](TurnId turn) {
            return played.trace[turn].loop == slide.loop && played.trace[turn].number == 0;
        });
    });
    const std::string loop = telling.quoted(VarRef{played.tree[slide.loop].name});
    if (steady.empty()) {
        telling.say("Its window can slide along {}, but at this size that loop has one turn.", loop);
        return;
    }
    const int32_t fresh = steady.front().high[slide.dimension] - steady.front().low[slide.dimension] + 1;
    telling.say("Each turn of {} reuses what earlier turns left, and adds only {}: the window slides.", loop,
                count_text(fresh, slice_noun(slide.dimension, steady.front().low.size())));
    show_region(telling, steady, "new in each turn after the first");
}

std::string level_text(const Telling& telling, const LoopLevel& level) {
    if (level.kind != LoopLevel::Kind::Loop) {
        return "once, outside all loops";
    }
    return level.var.var == telling.after.pipeline.outermost
               ? fmt::format("just outside the loops of {}", telling.quoted(level.func))
               : fmt::format("in each turn of loop {} of {}", telling.quoted(level.var), telling.quoted(level.func));
}

std::string readers_text(const Telling& telling) {
    constexpr size_t most_named = 3;
    std::vector<std::string> names;
    for (const FuncId consumer : telling.after.consumers_of(telling.call.func)) {
        names.push_back(telling.quoted(consumer));
    }
    return names.empty() || names.size() > most_named ? "its consumers" : listed(names);
}

/// Gives whether it is one.
bool tell_of_output(Telling& telling) {
    if (!telling.after.pipeline.output_of(telling.call.func)) {
        return false;
    }
    telling.say("{} is an output, which is always computed at the root and into the caller's buffer, so this changes "
                "nothing.",
                telling.func_name());
    return true;
}

void show_whole_region(Telling& telling) {
    show_region(telling, patches_of(telling.after, telling.call.func), "what is computed");
}

} // namespace

void tell(Telling& telling, const ComputeAt& at) {
    if (tell_of_output(telling)) {
        return;
    }
    const std::vector<Patch> patches = patches_of(telling.after, telling.call.func);
    if (at.level.kind == LoopLevel::Kind::Inline) {
        telling.say("{} is inlined: {}each value is computed afresh wherever it is used, in {}.", telling.func_name(),
                    patches.empty() ? "it is never stored, and " : "", readers_text(telling));
        return;
    }
    if (at.level.kind == LoopLevel::Kind::Root) {
        const bool was_there =
            telling.before.pipeline.funcs[telling.call.func].compute.level.kind == LoopLevel::Kind::Root;
        telling.say("{} {} computed whole{} and stored, before any of it is read by {}.", telling.func_name(),
                    was_there ? "was at the root already: it is" : "is now",
                    patches.empty() ? "" : ", " + size_of(patches.front()) + ",", readers_text(telling));
        show_region(telling, patches, "once");
        return;
    }
    telling.say("{} is now computed {}, just before it is used.", telling.func_name(), level_text(telling, at.level));
    if (const Slide* slide = slide_of(telling.after, telling.call.func)) {
        tell_of_window(telling, *slide);
        show_folds(telling);
    } else if (!patches.empty()) {
        const auto is_alike = [&](const Patch& patch) { return size_of(patch) == size_of(patches.front()); };
        telling.say("A turn computes only what it needs, {}{}.",
                    std::ranges::all_of(patches, is_alike) ? "" : "at first ", size_of(patches.front()));
        show_region(telling, patches, "in each turn");
    }
}

void tell(Telling& telling, const StoreAt& at) {
    if (tell_of_output(telling)) {
        return;
    }
    telling.say("{} is now allocated {}.", telling.func_name(),
                at.level.kind == LoopLevel::Kind::Inline ? "where it is computed" : level_text(telling, at.level));
    if (const Slide* slide = slide_of(telling.after, telling.call.func)) {
        tell_of_window(telling, *slide);
    } else {
        telling.say("No window slides, so it computes what it did before, in {}.",
                    allocations_of(telling.after, telling.call.func));
    }
    if (show_folds(telling)) {
        telling.say("What is left behind is overwritten, so the storage folds into a ring.");
    }
}

void tell(Telling& telling, const HoistAt& at) {
    if (!tell_of_output(telling)) {
        telling.say("The memory of {} is allocated {}, and used again: {} in place of {}. No value is kept.",
                    telling.func_name(),
                    at.level.kind == LoopLevel::Kind::Inline ? "where it is stored" : level_text(telling, at.level),
                    allocations_of(telling.after, telling.call.func),
                    allocations_of(telling.before, telling.call.func));
    }
}

void tell(Telling& telling, const ShapeStorage& shape) {
    const std::string& name = telling.after.name(shape.var.var);
    const std::string value = operand_text(shape.value);
    const std::string rooms = allocations_of(telling.after, telling.call.func);
    if (shape.kind == ShapeStorage::Kind::Align) {
        telling.say("The storage of {} is padded along `{}` to a multiple of {}, which gives {}.", telling.func_name(),
                    name, value, rooms);
        telling.show(fmt::format("room = {1}·(({0}.extent + {1} − 1) / {1})", name, value));
    } else if (shape.kind == ShapeStorage::Kind::Bound) {
        telling.say("The storage of {} has room for {} points along `{}`, however few it needs, which gives {}.",
                    telling.func_name(), value, name, rooms);
        telling.show(fmt::format("{}.extent ≤ {}", name, value), "checked");
    } else if (show_folds(telling)) {
        telling.say("The storage of {0} is a ring of {1} slots along `{2}`: a point takes the slot of the one {1} {3} "
                    "it, which is no longer needed.",
                    telling.func_name(), value, name, shape.folds_forward ? "before" : "after");
    } else {
        telling.say("This asks for a ring of {} slots along `{}`, but the storage of {} is not folded.", value, name,
                    telling.func_name());
    }
}

void tell(Telling& telling, const ReorderStorage&) {
    const Func& func = telling.after.pipeline.funcs[telling.call.func];
    telling.say("In the memory of {}, points that are neighbours along `{}` now lie side by side. The order in which "
                "they are computed stays the same.",
                telling.func_name(), dimension_name(telling, func.storage.front().dimension));
    const std::vector<const Trace::Room*> rooms = rooms_of(telling.after, telling.call.func);
    const auto is_padded = [](const Func::StorageDimension& dimension) {
        return dimension.alignment.directive || dimension.bound.directive;
    };
    if (rooms.empty() || !rooms.front()->folds.empty() || telling.after.pipeline.output_of(telling.call.func) ||
        rooms.front()->region.size() < func.args.size() || std::ranges::any_of(func.storage, is_padded)) {
        return;
    }
    std::string sum;
    int64_t stride = 1;
    for (const Func::StorageDimension& dimension : func.storage) {
        const std::string& name = dimension_name(telling, dimension.dimension);
        sum += sum.empty() ? name : fmt::format(" + {}·{}", stride, name);
        stride *= rooms.front()->region[dimension.dimension].extent;
    }
    telling.show("element = " + sum, "counted from the region's corner");
}

void tell(Telling& telling, const StoreIn& store) {
    constexpr std::string_view homes[] = {"wherever the compiler sees fit", "on the heap", "on the stack",
                                          "in registers", "in the shared memory of a GPU block"};
    telling.say("{} is to be kept {}: {}. What is computed, and when, stays the same.", telling.func_name(),
                homes[static_cast<size_t>(store.memory)], allocations_of(telling.after, telling.call.func));
}

void tell(Telling& telling, const RingBuffer& ring) {
    telling.say("{} gets {} copies of its storage, which its productions take in turn, so that the next can be filled "
                "while one is read: {}.",
                telling.func_name(), operand_text(ring.extent), allocations_of(telling.after, telling.call.func));
    telling.show(fmt::format("copy = production % {}", operand_text(ring.extent)));
}

void tell(Telling& telling, const Bound& bound) {
    const std::string from = bound.range.min ? ", from " + operand_text(bound.range.min) : "";
    telling.say("{} always covers exactly {} points along {}{}.", telling.func_name(), operand_text(bound.range.extent),
                telling.quoted(bound.var), from);
    if (as_int(bound.range.extent)) {
        telling.say("With that extent a constant, the whole loop can be unrolled or vectorized.");
    }
    show_whole_region(telling);
}

void tell(Telling& telling, const AlignBounds& align) {
    const std::string& name = telling.after.name(align.var.var);
    const std::string modulus = operand_text(align.modulus);
    telling.say("The region of {} is widened along `{}` until its extent is a multiple of {}{}.", telling.func_name(),
                name, modulus, align.remainder ? " and its start is aligned" : "");
    telling.show(fmt::format("{}.extent % {} = 0", name, modulus));
    if (align.remainder) {
        const std::optional<int64_t> by = as_int(align.modulus);
        const std::optional<int64_t> rest = as_int(align.remainder);
        telling.show(fmt::format("{}.min % {} = {}", name, modulus,
                                 by && rest ? signed_text((*rest % *by + *by) % *by) : operand_text(align.remainder)));
    }
    show_whole_region(telling);
}

} // namespace lw::walk
