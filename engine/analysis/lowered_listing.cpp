#include "engine/analysis/lowered_listing.h"

#include "engine/analysis/coverage.h"
#include "engine/analysis/device_use.h"
#include "engine/analysis/figures.h"
#include "engine/analysis/marks.h"
#include "engine/ir/evaluate.h"
#include "engine/ir/print/phrase.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <filesystem>
#include <tuple>
#include <unordered_set>

namespace lw {

PrintOptions print_options_for(const Pipeline& pipeline, const LoopTree& tree) {
    PrintOptions options{.shorthand = true};
    for (PlaceId id{0}; id.index < tree.size(); id.index++) {
        // A loop that `vectorize(x, 8)` left keeps the name x in the schedule, but not as a variable.
        const Place& place = tree[id];
        if (place.kind == PlaceKind::Loop && place.var &&
            (*pipeline.ir)[place.var].name != (*pipeline.ir)[place.name].name) {
            options.stepped_loops[id] = (*pipeline.ir)[place.name].name;
        }
    }
    for (const Func& func : pipeline.funcs) {
        options.func_names.push_back(func.name);
        if (func.stages.size() == 1) {
            for (const Expr value : pipeline.stages[func.stages[0]].values) {
                options.value_names.emplace(value->origin, func.name);
            }
        }
    }
    options.value_names.erase(OriginId());
    return options;
}

Listing::Line signature_of(const Pipeline& pipeline) {
    const Ir& ir = *pipeline.ir;
    Phrase out;
    out << Phrase::keyword("pipeline") << " " << pipeline.name << "(";
    std::string_view separator;
    for (const BufferInput& input : pipeline.buffer_inputs) {
        out << std::exchange(separator, ", ") << Phrase::stage(ir.buffers[input.buffer].name);
    }
    for (const ScalarInput& input : pipeline.scalar_inputs) {
        out << std::exchange(separator, ", ") << Phrase::variable(ir[input.var].name, input.var);
    }
    separator = ") -> ";
    for (const Output& output : pipeline.outputs) {
        out << std::exchange(separator, ", ") << Phrase::stage(pipeline.funcs[output.func].name);
    }
    return {.text = std::move(out.text), .tokens = std::move(out.tokens)};
}

std::string scalar_text(Scalar value) {
    if (value.type.is_bool()) {
        return value.payload != 0 ? "true" : "false";
    }
    if (value.type.is_float()) {
        return fmt::format("{:.6g}", value.to_double());
    }
    return value.type.is_int() ? std::to_string(value.payload) : std::to_string(static_cast<uint64_t>(value.payload));
}

namespace {

bool varies_with_a_loop(Expr e, std::unordered_set<Expr>& seen) {
    if (!e || !seen.insert(e).second) {
        return false;
    }
    if (e->op == Op::Var) {
        const Variable& variable = (*e->ir)[e->var()];
        return variable.role == VarRole::Loop || varies_with_a_loop(variable.definition, seen);
    }
    return std::ranges::any_of(e->args, [&](Expr part) { return varies_with_a_loop(part, seen); });
}

/// That of a condition that is the same throughout a run.
std::optional<bool> settled_value(Expr condition, Evaluator& values) {
    std::unordered_set<Expr> seen;
    const std::optional<Scalar> value = varies_with_a_loop(condition, seen) ? std::nullopt : values.value(condition);
    return value ? std::optional(value->payload != 0) : std::nullopt;
}

void add_untaken(const Ir& ir, StmtId id, Evaluator& values, std::unordered_set<StmtId>& untaken) {
    const If* choice = ir[id].as<If>();
    const std::optional<bool> holds = choice ? settled_value(choice->condition, values) : std::nullopt;
    for (const StmtId child : children(ir[id])) {
        if (holds && child == (*holds ? choice->otherwise : choice->then)) {
            for_each_stmt(ir, child, [&](StmtId inside) { untaken.insert(inside); });
        } else {
            add_untaken(ir, child, values, untaken);
        }
    }
}

/// The remark for each kind of statement.
struct Remarks {
    const Ir& ir;
    const Sources& sources;
    const DeviceTraffic& traffic;
    Evaluator& values;
    const Place& place;
    Span span;
    StmtId stmt;

    std::string operator()(const For& loop) const {
        // The edge of an image has no turns in a typical tile, and yet takes time in others.
        const Nest::Count trips = extent_value(loop.extent, values);
        std::unordered_set<Expr> seen;
        return (trips == 0 && varies_with_a_loop(loop.extent, seen) ? "mostly ×" : "×") + extents_text({trips});
    }

    std::string operator()(const If& choice) const {
        const std::optional<bool> holds = settled_value(choice.condition, values);
        return !holds ? "" : *holds ? "taken" : "not taken";
    }

    std::string operator()(const Let& let) const {
        const bool known_at_sight = let.value->op == Op::Constant;
        if (known_at_sight || let.value->type.is_vector() || let.value->reads_memory) {
            return known_at_sight ? "" : source_line();
        }
        const std::optional<Scalar> value = values.value(let.value);
        return value ? fmt::format("= {}", scalar_text(*value)) : "";
    }

    std::string operator()(const Allocate& allocate) const {
        if (!is_sized(allocate)) {
            return "not sized yet";
        }
        const Nest::Count bytes = storage_bytes(ir, {&allocate.buffer, 1}, extent_values(allocate.shape, values));
        std::string text = bytes ? bytes_text(*bytes) : "size depends on the data";
        text += allocate.memory == MemoryType::GpuShared ? " for each block" : "";
        for (const Fold& fold : place.folds) {
            const Nest::Count extent = extent_value(fold.unfolded_extent, values);
            text += ", folded";
            text += extent ? " from " + count_text(*extent, slice_noun(fold.dimension, allocate.shape.size())) : "";
        }
        return text;
    }

    std::string operator()(const Produce&) const {
        return place.kind == PlaceKind::Production ? describe_production(place, "computes", values) : "";
    }

    std::string operator()(const Kernel&) const { return list_text(launch_clauses(launch_of(ir, stmt, values))); }

    std::string operator()(const Transfer& transfer) const {
        if (!traffic.copies(stmt)) {
            return "nothing to copy";
        }
        const Nest::Count bytes = traffic.bytes_of(transfer.buffer, values);
        return bytes ? "copies " + bytes_text(*bytes) : "size depends on the data";
    }

    std::string operator()(const Store&) const { return source_line(); }
    std::string operator()(const auto&) const { return ""; }

    std::string source_line() const {
        if (!span) {
            return "";
        }
        const SourceFile& file = sources[span.file];
        const std::string name = std::filesystem::path(file.path()).filename();
        return fmt::format("{}{}", span.file == FileId{0} ? "line " : name + ':', file.position(span.begin).line);
    }
};

/// The statement that stood for this one in an earlier program, whose root is the last statement that was made for it.
StmtId forerunner(const Ir& ir, StmtId stmt, StmtId program) {
    while (stmt && stmt > program) {
        stmt = ir[stmt].site.replaces;
    }
    return stmt;
}

/// Numbers the stores that unrolling made of one.
void number_unrolled_copies(const Ir& ir, const Lowered& lowered, Listing& listing) {
    const auto unroll = std::ranges::find(lowered.passes, "unroll", &PassResult::name);
    std::map<StmtId, std::vector<StmtId>> copies_of;
    std::vector<std::tuple<Listing::Line*, StmtId, size_t>> stores;
    for (Listing::Line& line : listing.lines) {
        const StmtId copy =
            line.stmt && ir[line.stmt].as<Store>() ? forerunner(ir, line.stmt, unroll->program) : StmtId();
        if (const StmtId original = forerunner(ir, copy, std::prev(unroll)->program)) {
            std::vector<StmtId>& copies = copies_of[original];
            if (copies.empty() || copies.back() != copy) {
                copies.push_back(copy);
            }
            stores.emplace_back(&line, original, copies.size());
        }
    }
    for (const auto& [line, original, number] : stores) {
        if (const size_t count = copies_of[original].size(); count > 1) {
            line->remark =
                fmt::format("copy {} of {}{}{}", number, count, line->remark.empty() ? "" : ", ", line->remark);
        }
    }
}

} // namespace

Listing list_lowered(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, Evaluator& values,
                     StmtId program) {
    const Ir& ir = *pipeline.ir;
    program = program ? program : lowered.program;
    Listing listing = print(ir, program, print_options_for(pipeline, lowered.tree));

    // Values inside a loop that has no turns, or a branch that is not taken, would mean nothing.
    std::unordered_set<StmtId> untaken;
    add_untaken(ir, program, values, untaken);
    const DeviceTraffic traffic(ir, program);
    // By depth. That before an `else` is its `if`'s.
    std::map<int, std::string> last_remark;
    int unreached_depth = std::numeric_limits<int>::max();
    for (Listing::Line& line : listing.lines) {
        line.stage = definition_of(pipeline, line.stage);
        if (++line.depth > unreached_depth || untaken.contains(line.stmt)) {
            last_remark[line.depth].clear();
            continue;
        }
        unreached_depth = std::numeric_limits<int>::max();
        const Remarks remarks{ir,        sources,  traffic, values, lowered.tree[line.place ? line.place : root_place],
                              line.span, line.stmt};
        if (!line.stmt) {
            line.remark = line.anchor.part ? remarks.source_line() : "";
            if (const std::string& test = last_remark[line.depth]; line.text == "else" && !test.empty()) {
                line.remark = test == "taken" ? "not taken" : "taken";
            }
            continue;
        }
        line.remark = last_remark[line.depth] = std::visit(remarks, ir[line.stmt].node);
        if (const For* loop = ir[line.stmt].as<For>(); loop != nullptr && extent_value(loop->extent, values) == 0) {
            unreached_depth = line.depth;
        }
    }
    number_unrolled_copies(ir, lowered, listing);
    listing.lines.insert(listing.lines.begin(), signature_of(pipeline));
    return listing;
}

} // namespace lw
