#include "engine/lower/bounds/demand.h"

#include "engine/lower/bodies/conditions.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

void include_demand(Demand& demand, const Demand& more) {
    include(demand.whole, more.whole);
    include(demand.fresh, more.fresh);
}

} // namespace

void Demands::add(const Lowering& cx, PlaceId reader, PlaceId level, const Demand& demand) {
    std::vector<PlaceId> branches;
    for (PlaceId at = reader; !cx.choices.empty() && at != level; at = cx.place(at).parent) {
        if (cx.place(cx.place(at).parent).kind == PlaceKind::Choice) {
            branches.insert(branches.begin(), at);
        }
    }
    add(branches, demand);
}

void Demands::add(std::span<const PlaceId> branches, const Demand& demand) {
    if (branches.empty()) {
        include_demand(always_, demand);
        return;
    }
    const auto position = std::ranges::lower_bound(branches_, branches.front());
    const auto index = position - branches_.begin();
    if (position == branches_.end() || *position != branches.front()) {
        branches_.insert(position, branches.front());
        by_branch_.emplace(by_branch_.begin() + index);
    }
    by_branch_[index].add(branches.subspan(1), demand);
}

Demand Demands::total(const Lowering& cx) const {
    std::map<PlaceId, Demand> by_choice;
    // The branches of a Choice have rising ids, and the first whose condition holds runs.
    for (size_t i = branches_.size(); i-- > 0;) {
        const Place& branch = cx.place(branches_[i]);
        const Demand own = by_branch_[i].total(cx);
        if (const auto [later, is_last] = by_choice.emplace(branch.parent, own); !is_last) {
            later->second = {choose_box(branch.condition, own.whole, later->second.whole),
                             choose_box(branch.condition, own.fresh, later->second.fresh)};
        }
    }
    Demand all = always_;
    std::ranges::for_each(std::views::values(by_choice), [&](const Demand& chosen) { include_demand(all, chosen); });
    return all;
}

} // namespace lw
