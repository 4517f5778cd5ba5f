// A directive may depend on all before it, so the block replays them. It gathers those of one stage into a statement,
// as far as that keeps their meaning, and leaves out those that a later one replaces.

#include "engine/pipeline/schedule/source/schedule_source.h"

#include "engine/pipeline/schedule/source/block_spelling.h"

#include <algorithm>
#include <span>

namespace lw {
namespace {

constexpr size_t widest_line = 100;

/// One statement: a stage and the calls on it.
struct Chain {
    StageId stage;
    std::vector<DirectiveId> calls;
    /// What its last call makes, if anything.
    FuncId made;
};

FuncId func_made_by(const Directive& directive) {
    if (const auto* wrap = std::get_if<Wrap>(&directive.action)) {
        return wrap->wrapper;
    }
    const auto* factor = std::get_if<RFactor>(&directive.action);
    return factor ? factor->intermediate : FuncId{};
}

/// Those among its arguments.
std::vector<FuncId> funcs_named_by(const Directive& directive) {
    return std::visit(
        [](const auto& action) -> std::vector<FuncId> {
            if constexpr (requires { action.level; }) {
                return action.level.func ? std::vector{action.level.func} : std::vector<FuncId>{};
            } else if constexpr (requires { action.func; }) {
                return action.func ? std::vector{action.func} : std::vector<FuncId>{};
            } else if constexpr (requires { action.consumers; }) {
                return action.consumers;
            } else {
                return {};
            }
        },
        directive.action);
}

/// Whether `earlier` has no effect once `later` follows it in the same statement.
bool replaces(const Directive& later, const Directive& earlier) {
    if (later.action.index() != earlier.action.index()) {
        return false;
    }
    if (const auto* shape = std::get_if<ShapeStorage>(&later.action)) {
        const auto& other = std::get<ShapeStorage>(earlier.action);
        return shape->kind == other.kind && shape->var.var == other.var.var;
    }
    return is_one_of<ComputeAt, StoreAt, HoistAt, StoreIn, Async, RingBuffer, Memoize, ComputeWith>(later);
}

class ScheduleWriter {
public:
    explicit ScheduleWriter(const Pipeline& pipeline) : pipeline_(pipeline), spell_(pipeline) {
        find_needed_funcs();
        for (DirectiveId id{0}; id.index < pipeline.directives.size(); id.index++) {
            if (is_needed(directive(id))) {
                gather(id);
            }
        }
    }

    std::string text() {
        // A stage's loops are listed above the last statement that shapes them.
        std::unordered_map<StageId, const Chain*> last_shaping;
        const auto shapes = [&](DirectiveId id) {
            return is_one_of<Split, Fuse, Rename, Reorder, Mark, RFactor>(directive(id));
        };
        for (const Chain& chain : chains_) {
            if (std::ranges::any_of(chain.calls, shapes)) {
                last_shaping[chain.stage] = &chain;
            }
        }
        std::string statements;
        for (const Chain& chain : chains_) {
            statements += last_shaping[chain.stage] == &chain ? comment_on_loops(chain.stage) : "";
            statements += statement(chain);
        }
        std::string declarations;
        for (const std::string& declaration : spell_.declarations()) {
            declarations += "    " + declaration + "\n";
        }
        if (statements.empty()) {
            return "// There are no directives: each output has its default loops, and all else is inlined.\n";
        }
        return "{\n" + declarations + (declarations.empty() ? "" : "\n") + statements + "}\n";
    }

private:
    const Directive& directive(DirectiveId id) const { return pipeline_.directives[id]; }
    FuncId owner_of(const Directive& directive) const { return pipeline_.stages[directive.stage].func; }

    /// Those that the outputs read, and those from which such Funcs were made.
    void find_needed_funcs() {
        std::vector<FuncId> pending = data_flow_order(pipeline_);
        while (!pending.empty()) {
            const FuncId func = pending.back();
            pending.pop_back();
            if (const DirectiveId maker = pipeline_.funcs[func].made_by; needed_.insert(func).second && maker) {
                pending.push_back(owner_of(directive(maker)));
            }
        }
    }

    bool is_needed(const Directive& directive) const {
        const auto is_needed = [&](FuncId func) { return needed_.contains(func); };
        if (const auto* wrap = std::get_if<Wrap>(&directive.action)) {
            return is_needed(wrap->wrapper);
        }
        return is_needed(owner_of(directive)) && std::ranges::all_of(funcs_named_by(directive), is_needed);
    }

    Chain& begin_chain(StageId stage) {
        open_[stage] = chains_.size();
        return chains_.emplace_back(Chain{stage});
    }

    /// The stage's open statement, unless the directive names a Func that is made after it.
    Chain& chain_for(const Directive& directive) {
        const auto open = open_.find(directive.stage);
        const auto is_made_later = [&](FuncId func) {
            return made_in_.contains(func) && made_in_.at(func) >= open->second;
        };
        return open == open_.end() || std::ranges::any_of(funcs_named_by(directive), is_made_later)
                   ? begin_chain(directive.stage)
                   : chains_[open->second];
    }

    void gather(DirectiveId id) {
        const Directive& next = directive(id);
        if (const auto* special = std::get_if<Specialize>(&next.action); special && special->condition) {
            const auto& all = pipeline_.stages[next.stage].specializations;
            open_.erase(next.stage);
            begin_chain(std::ranges::find(all, id, &Stage::Specialization::directive)->stage);
            return;
        }
        const auto* wrap = std::get_if<Wrap>(&next.action);
        Chain& chain = wrap ? chains_.emplace_back(Chain{next.stage}) : chain_for(next);
        std::erase_if(chain.calls, [&](DirectiveId earlier) { return replaces(next, directive(earlier)); });
        chain.calls.push_back(id);
        chain.made = func_made_by(next);
        if (chain.made) {
            made_in_[chain.made] = &chain - chains_.data();
        }
        // A clone or an intermediate copies part of its Func's schedule, so nothing may cross it in either direction.
        if (chain.made && (!wrap || wrap->is_clone)) {
            std::erase_if(open_,
                          [&](const auto& entry) { return pipeline_.stages[entry.first].func == owner_of(next); });
        } else if (is_one_of<Specialize, Unscheduled>(next)) {
            open_.erase(next.stage);
        }
    }

    /// With the tail that it was given by default.
    Split resolved(DirectiveId id) const {
        const std::vector<LoopOrder::Step>& steps = pipeline_.stages[directive(id).stage].order.steps;
        const auto step = std::ranges::find(steps, id, &LoopOrder::Step::directive);
        Split split = std::get<Split>(directive(id).action);
        // An rfactor takes away the splits of RVars.
        split.tail = step != steps.end() ? std::get<Split>(step->action).tail : split.tail;
        return split;
    }

    /// The directive at `index`, if it is an Action and came from the same call as the first.
    template <typename Action>
    const Action* part_of_call(std::span<const DirectiveId> ids, size_t index) const {
        const bool is_part = index < ids.size() && directive(ids[index]).origin == directive(ids[0]).origin;
        return is_part ? std::get_if<Action>(&directive(ids[index]).action) : nullptr;
    }

    /// The source of the first directives that make one call, and how many they are.
    std::pair<std::string, size_t> first_call(std::span<const DirectiveId> ids) {
        Directive call = directive(ids[0]);
        if (const auto* split = part_of_call<Split>(ids, 0)) {
            // No other call splits Var::outermost() twice and then marks loops.
            if (const auto* mark = part_of_call<Mark>(ids, 2);
                mark && split->old.var == pipeline_.outermost && part_of_call<Split>(ids, 1)) {
                const std::string api = mark->api == DeviceApi::DefaultGpu ? "" : to_source(mark->api);
                return {fmt::format("gpu_single_thread({})", api), 4};
            }
            if (const auto* mark = part_of_call<Mark>(ids, 1); mark && !is_gpu(mark->kind)) {
                return {to_source(resolved(ids[0]), mark->kind, spell_), 2};
            }
            call.action = resolved(ids[0]);
        } else if (const auto* first = part_of_call<Mark>(ids, 0)) {
            std::vector<Mark> marks;
            for (const Mark* mark = first; mark && mark->kind == first->kind;
                 mark = part_of_call<Mark>(ids, marks.size())) {
                marks.push_back(*mark);
            }
            return {to_source(marks, spell_), marks.size()};
        } else if (auto* wrap = std::get_if<Wrap>(&call.action)) {
            std::erase_if(wrap->consumers, [&](FuncId func) { return !needed_.contains(func); });
        }
        return {to_source(call, spell_), 1};
    }

    std::vector<std::string> calls_in(const Chain& chain) {
        std::vector<std::string> calls;
        for (std::span<const DirectiveId> rest = chain.calls; !rest.empty();) {
            auto [source, count] = first_call(rest);
            calls.push_back(std::move(source));
            rest = rest.subspan(count);
        }
        return calls;
    }

    std::string stage_source(StageId id, bool needs_func) {
        const Stage& stage = pipeline_.stages[id];
        if (stage.general) {
            const auto& all = pipeline_.stages[stage.general].specializations;
            const std::string general = stage_source(stage.general, false);
            return fmt::format("{}.specialize({})", general,
                               spell_.expr(std::ranges::find(all, id, &Stage::Specialization::stage)->condition));
        }
        const std::string func = spell_.func(stage.func);
        if (stage.number > 0) {
            return fmt::format("{}.update({})", func, stage.number - 1);
        }
        return needs_func && spell_.is_port(stage.func) ? "Func(" + func + ")" : func;
    }

    /// Whether an Input or Output would take this call itself. It passes on some methods, and no braced list.
    bool suits_port(const Chain& chain, const std::string& call) const {
        const Directive& first = directive(chain.calls.front());
        if (call.find('{') != std::string::npos || call.starts_with("gpu_lanes")) {
            return false;
        }
        return call.starts_with("in(") ||
               (pipeline_.output_of(owner_of(first)) &&
                is_one_of<Split, Fuse, Rename, Reorder, Mark, SetPartition, ComputeAt, StoreAt, Bound, AlignBounds,
                          ReorderStorage, Specialize, ComputeWith, PrefetchAhead>(first));
    }

    std::string statement(const Chain& chain) {
        const std::vector<std::string> calls = calls_in(chain);
        const std::string object = stage_source(chain.stage, !calls.empty() && !suits_port(chain, calls.front()));
        const std::string head =
            "    " + (chain.made ? fmt::format("Func {} = ", spell_.func(chain.made)) : "") + object;
        std::string line = head;
        std::string lines = head;
        for (const std::string& call : calls) {
            line += "." + call;
            // A lone name on a line of its own would look lost.
            lines += (&call == &calls.front() && object.find('(') == std::string::npos && !chain.made ? "."
                                                                                                      : "\n        .") +
                     call;
        }
        return (line.size() < widest_line || calls.size() < 2 ? line : lines) + ";\n";
    }

    std::string comment_on_loops(StageId stage) const {
        const std::vector<LoopOrder::Loop>& loops = pipeline_.stages[stage].order.loops;
        std::string list;
        for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
            list += fmt::format("{}{}{}", list.empty() ? "" : " > ", prefix_for(loop->kind),
                                (*pipeline_.ir)[loop->var].name);
        }
        std::string comment = fmt::format("{}: {}", pipeline_.name_of(stage), list.empty() ? "no loops" : list);
        // Any of these in a name would change where the comment ends.
        std::ranges::replace_if(comment, [](char c) { return c == '\\' || c == '\n' || c == '\r'; }, '?');
        return "    // " + comment + "\n";
    }

    const Pipeline& pipeline_;
    BlockSpelling spell_;
    std::unordered_set<FuncId> needed_;
    std::vector<Chain> chains_;
    /// Indices into `chains_`: the statement that can still take calls, and the one that declares a Func.
    std::unordered_map<StageId, size_t> open_;
    std::unordered_map<FuncId, size_t> made_in_;
};

} // namespace

std::string schedule_source(const Pipeline& pipeline) {
    return ScheduleWriter(pipeline).text();
}

} // namespace lw
