#include "engine/analysis/short_input.h"

#include "engine/ir/rewrite.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

struct Reach {
    int64_t distance = 0;
    int64_t coordinate = 0;
    OriginId access;
    StageId stage;
    std::set<DirectiveId> culprits;
};

/// Tries the first and the last turn of each loop, which is where coordinates that move one way are at their ends.
class CornerSearch {
public:
    CornerSearch(const Pipeline& pipeline, const Lowered& lowered, Evaluator values, BufferId buffer, size_t dimension)
        : pipeline_(pipeline), lowered_(lowered), ir_(*pipeline.ir), values_(std::move(values)), buffer_(buffer),
          dimension_(dimension), first_(values_.integer(ir_.buffers[buffer].dimensions[dimension].min).value_or(0)),
          last_(first_ + values_.integer(ir_.buffers[buffer].dimensions[dimension].extent).value_or(0) - 1) {}

    Reach furthest() {
        visit(lowered_.with_regions);
        return furthest_;
    }

private:
    const std::vector<Expr>& reads_in(StmtId id) {
        const auto [found, is_new] = reads_.try_emplace(id);
        std::vector<Expr>& reads = found->second;
        for_each_node(is_new ? operands(ir_[id]) : std::vector<Expr>(), [&](Expr e) {
            if (e->is_load() && e->buffer() == buffer_) {
                reads.push_back(e);
            }
        });
        return reads;
    }

    bool reads_anywhere(StmtId id) {
        if (const auto found = leads_to_read_.find(id); found != leads_to_read_.end()) {
            return found->second;
        }
        const bool reads = !reads_in(id).empty() ||
                           std::ranges::any_of(children(ir_[id]), [&](StmtId child) { return reads_anywhere(child); });
        return leads_to_read_[id] = reads;
    }

    void visit(StmtId id) {
        if (!id || !reads_anywhere(id) || --visits_left_ < 0) {
            return;
        }
        const Stmt& stmt = ir_[id];
        std::ranges::for_each(reads_in(id), [&](Expr read) { consider(read, stmt.site); });
        if (const auto* loop = stmt.as<For>()) {
            const int64_t first = values_.integer(loop->min).value_or(0);
            const int64_t extent = values_.integer(loop->extent).value_or(0);
            for (const int64_t turn : extent > 0 ? std::set{first, first + extent - 1} : std::set<int64_t>()) {
                values_.set(loop->var, Scalar::from_int(Type::index(), turn));
                visit(loop->body);
            }
        } else if (const auto* branch = stmt.as<If>();
                   branch && lowered_.tree[stmt.site.place].kind == PlaceKind::Choice) {
            visit(values_.integer(branch->condition) != 0 ? branch->then : branch->otherwise);
        } else {
            std::ranges::for_each(children(stmt), [&](StmtId child) { visit(child); });
        }
    }

    void consider(Expr read, const Site& site) {
        const int64_t coordinate = values_.integer(read->args[dimension_]).value_or(first_);
        const int64_t distance = std::max(first_ - coordinate, coordinate - last_);
        if (distance <= 0 || distance < furthest_.distance) {
            return;
        }
        // A corner may be in the tail of another dimension too, which is not to blame.
        Reach reach{distance, coordinate, read->origin, site.stage, culprits_at(site.place)};
        if (distance > furthest_.distance || reach.culprits.size() < furthest_.culprits.size()) {
            furthest_ = std::move(reach);
        }
    }

    std::set<DirectiveId> culprits_at(PlaceId point) {
        std::set<DirectiveId> culprits;
        for (const auto& [directive, place, computed, asked] : lowered_.widenings) {
            const bool is_wider = values_.integer(computed.min) < values_.integer(asked.min) ||
                                  values_.integer(computed.max) > values_.integer(asked.max);
            if (is_wider && reaches(place, point)) {
                culprits.insert(directive);
            }
        }
        return culprits;
    }

    /// A tail widens only what is computed inside it, but a bound widens all that its Func needs.
    bool reaches(PlaceId place, PlaceId point) const {
        if (lowered_.tree[place].kind == PlaceKind::Stage) {
            while (point && point != place) {
                point = lowered_.tree[point].parent;
            }
            return point == place;
        }
        std::vector<FuncId> needed{lowered_.tree[place].func};
        for (size_t i = 0; i < needed.size(); i++) {
            std::ranges::copy_if(producers_of(pipeline_, needed[i]), std::back_inserter(needed),
                                 [&](FuncId producer) { return std::ranges::count(needed, producer) == 0; });
        }
        return std::ranges::count(needed, lowered_.tree[point].func) > 0;
    }

    const Pipeline& pipeline_;
    const Lowered& lowered_;
    const Ir& ir_;
    Evaluator values_;
    BufferId buffer_;
    size_t dimension_;
    int64_t first_;
    int64_t last_;
    int visits_left_ = 100'000;
    std::unordered_map<StmtId, std::vector<Expr>> reads_;
    std::unordered_map<StmtId, bool> leads_to_read_;
    Reach furthest_;
};

void blame(const Pipeline& pipeline, DirectiveId id, Diagnostic& error) {
    const Directive& directive = pipeline.directives[id];
    const Span span = pipeline.span_of(id);
    const auto* split = std::get_if<Split>(&directive.action);
    if (!split) {
        error.note(span, "this widens the region of '{}'", pipeline.name_of(directive.stage));
        return;
    }
    error.note(span,
               "the tail of this split takes '{}' outside its region in '{}'; TailStrategy::GuardWithIf would not",
               pipeline.name_of(directive.stage), (*pipeline.ir)[split->old.var].name);
    if (split->tail == Tail::Auto && !error.repair) {
        error.fix({span.file, span.end - 1, span.end - 1}, ", TailStrategy::GuardWithIf");
    }
}

} // namespace

void explain_short_input(const Pipeline& pipeline, const Lowered& lowered, StmtId check, const Evaluator& values,
                         Diagnostic& error) {
    const Ir& ir = *pipeline.ir;
    const OriginId origin = ir[check].site.origin;
    const auto input = std::ranges::find(lowered.requirements, origin, &Requirement::access);
    for (size_t d = 0; origin && input != lowered.requirements.end() && d < input->region.size(); d++) {
        const Reach reach = CornerSearch(pipeline, lowered, values, input->buffer, d).furthest();
        if (reach.distance == 0) {
            continue;
        }
        error.span = ir.span(reach.access);
        error.note({}, "this access reaches {} when '{}' is computed", reach.coordinate, pipeline.name_of(reach.stage));
        std::ranges::for_each(reach.culprits, [&](DirectiveId culprit) { blame(pipeline, culprit, error); });
        if (reach.culprits.empty()) {
            error.note({}, "the algorithm itself reads that far: ask for less, or read through a boundary condition "
                           "such as BoundaryConditions::repeat_edge");
        }
        return;
    }
}

} // namespace lw
