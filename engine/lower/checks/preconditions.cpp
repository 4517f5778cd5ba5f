#include "engine/lower/checks/preconditions.h"

#include "engine/ir/evaluate.h"
#include "engine/ir/operators.h"
#include "engine/ir/print.h"

#include <algorithm>
#include <unordered_set>

namespace lw {
namespace {

StmtId equality_check(Lowering& cx, OriginId origin, Expr shape, Expr value, std::string_view why) {
    const OriginScope scope(cx.ir, origin);
    const std::string message = fmt::format("{} is {{}}, but must be {{}}{}", to_string(shape), why);
    return cx.ir.add({origin, root_place}, Check{equal(shape, value), message, {shape, value}, Fault::Constraint});
}

void add_constraints(Lowering& cx, std::vector<StmtId>& checks) {
    for (const auto& [var, value, origin] : constraints_of(cx.pipeline)) {
        checks.push_back(equality_check(cx, origin ? origin : cx.ir[var].origin, cx.ir.var(var), simplify(value),
                                        origin ? "" : ", unless dim(0).set_stride(...) allows another"));
    }
}

void add_tuple_shapes(Lowering& cx, const Output& output, std::vector<StmtId>& checks) {
    const BufferInfo& first = cx.ir.buffers[output.buffers.front()];
    for (const BufferId other : std::span(output.buffers).subspan(1)) {
        for (size_t d = 0; d < first.dimensions.size(); d++) {
            for (const auto end : {&BufferInfo::Dimension::min, &BufferInfo::Dimension::extent}) {
                checks.push_back(equality_check(cx, first.origin, cx.ir.buffers[other].dimensions[d].*end,
                                                first.dimensions[d].*end, ": the values of a Tuple have one shape"));
            }
        }
    }
}

StmtId requirement_check(Lowering& cx, Precondition precondition) {
    std::vector<Expr> values(precondition->args.size() - 2);
    std::ranges::transform(precondition->args.subspan(2), values.begin(), simplify);
    const std::string& text = cx.ir.texts[TextId{static_cast<int32_t>(precondition->payload)}];
    return cx.ir.add({precondition->origin, root_place},
                     Check{simplify(precondition->args[1]), "a requirement is not met: " + text, values});
}

/// Whether one of the branches of a Choice that stand before `end` is taken.
Expr takes_one_before(Lowering& cx, PlaceId choice, PlaceId end) {
    Expr taken = cx.ir.constant(Type::boolean(), 0);
    for (const PlaceId branch : cx.place(choice).children) {
        if (branch == end) {
            break;
        }
        taken = binary(Op::Or, taken, cx.place(branch).condition);
    }
    return taken;
}

/// Whether a Choice takes one of its branches, or is not reached at all.
Expr is_provided_for(Lowering& cx, PlaceId choice) {
    Expr fine = takes_one_before(cx, choice, {});
    for (PlaceId at = choice; at != root_place; at = cx.place(at).parent) {
        const Place& place = cx.place(at);
        if (cx.place(place.parent).kind == PlaceKind::Choice) {
            fine = binary(Op::Or, fine, takes_one_before(cx, place.parent, at));
            fine = place.condition ? binary(Op::Or, fine, negation(place.condition)) : fine;
        }
    }
    return fine;
}

void add_specialize_fails(Lowering& cx, std::vector<StmtId>& checks) {
    for (PlaceId id{0}; id.index < cx.result.tree.size(); id.index++) {
        const Place& place = cx.place(id);
        if (place.kind != PlaceKind::Choice ||
            (!place.children.empty() && !cx.place(place.children.back()).condition)) {
            continue;
        }
        const Stage::Specialization& last = cx.pipeline.stages[place.stage].specializations.back();
        const OriginId origin = cx.pipeline.directives[last.directive].origin;
        const OriginScope scope(cx.ir, origin);
        const std::string message = fmt::format("no specialization of '{}' applies: {}",
                                                cx.pipeline.name_of(place.stage), as_message(last.failure));
        checks.push_back(
            cx.ir.add({origin, root_place}, Check{is_provided_for(cx, id), message, {}, Fault::NoSpecialization}));
    }
}

} // namespace

std::vector<StmtId> precondition_checks(Lowering& cx) {
    std::vector<StmtId> checks;
    add_constraints(cx, checks);
    for (const Output& output : cx.pipeline.outputs) {
        add_tuple_shapes(cx, output, checks);
    }
    std::ranges::transform(cx.pipeline.preconditions, std::back_inserter(checks),
                           [&](Precondition precondition) { return requirement_check(cx, precondition); });
    add_specialize_fails(cx, checks);
    return checks;
}

} // namespace lw
