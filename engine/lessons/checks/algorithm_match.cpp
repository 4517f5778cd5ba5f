#include "engine/lessons/checks/algorithm_match.h"

#include "engine/analysis/figures.h"
#include "engine/lessons/checks/interface_match.h"
#include "engine/lessons/names.h"
#include "engine/live/bindings/numbers.h"

#include <algorithm>
#include <set>

namespace lw::grading {
namespace {

/// Without the `$1` that tells Funcs of one name apart, which depends on the order of their declarations.
std::string bare_name(const Func& func) {
    return func.name.substr(0, func.name.find('$'));
}

/// A wrapper or clone has the values of its original.
FuncId original_of(const Pipeline& pipeline, FuncId func) {
    while (maker_of<Wrap>(pipeline, func) != nullptr) {
        func = made_from(pipeline, func);
    }
    return func;
}

/// What a Call or Load reads: a Func, or else a buffer.
struct ReadSource {
    FuncId func;
    BufferId buffer;
};

std::optional<ReadSource> source_of(const Pipeline& pipeline, Expr e) {
    if (e->op != Op::Call) {
        return e->op == Op::Load ? std::optional(ReadSource{.buffer = e->buffer()}) : std::nullopt;
    }
    const FuncId func = original_of(pipeline, e->func());
    const Func& called = pipeline.funcs[func];
    return called.input && called.stages.size() == 1 ? ReadSource{.buffer = called.input} : ReadSource{.func = func};
}

/// The Shape variables of all outputs.
std::vector<VarId> output_shapes(const Pipeline& pipeline) {
    std::vector<VarId> shapes;
    for (const Output& output : pipeline.outputs) {
        for (const BufferId buffer : output.buffers) {
            for (const auto& [min, extent, stride] : pipeline.ir->buffers[buffer].dimensions) {
                shapes.insert(shapes.end(), {min->var(), extent->var(), stride->var()});
            }
        }
    }
    return shapes;
}

/// What a variable is to a stage, in words that only the name of an input enters.
std::string role_of(const Pipeline& pipeline, const Stage& stage, VarId var) {
    const std::vector<VarId>& args = pipeline.funcs[stage.func].args;
    if (const auto arg = std::ranges::find(args, var); arg != args.end()) {
        return fmt::format("var {}", arg - args.begin());
    }
    const std::vector<ReductionVar>& domain = stage.written.domain;
    if (const auto rvar = std::ranges::find(domain, var, &ReductionVar::var); rvar != domain.end()) {
        return fmt::format("rvar {}", rvar - domain.begin());
    }
    const std::vector<VarId> shapes = output_shapes(pipeline);
    if (const auto shape = std::ranges::find(shapes, var); shape != shapes.end()) {
        return fmt::format("output {}", shape - shapes.begin());
    }
    const Variable& variable = (*pipeline.ir)[var];
    return (variable.role == VarRole::Shape ? "shape " : "scalar ") + variable.name;
}

/// One node, without its operands.
std::string node_text(const Pipeline& pipeline, Expr e) {
    if (const std::optional<ReadSource> source = source_of(pipeline, e)) {
        const bool is_tuple = source->func && pipeline.funcs[source->func].types.size() > 1;
        return fmt::format("a read of '{}'{}",
                           source->func ? pipeline.funcs[source->func].name : pipeline.ir->buffers[source->buffer].name,
                           is_tuple ? fmt::format("[{}]", e->element()) : "");
    }
    switch (e->op) {
    case Op::Constant:
        return to_binding(e->scalar());
    case Op::Var:
        return fmt::format("'{}'", (*pipeline.ir)[e->var()].name);
    case Op::Cast:
        return "a cast to " + to_string(e->type);
    default:
        return fmt::format("'{}'", spelling(e->op));
    }
}

/// How many definitions the directive gave a Func that it made.
size_t stages_as_made(const Pipeline& pipeline, FuncId func) {
    if (const Wrap* wrap = maker_of<Wrap>(pipeline, func); wrap != nullptr && wrap->is_clone) {
        return pipeline.funcs[made_from(pipeline, func)].stages.size();
    }
    return maker_of<RFactor>(pipeline, func) != nullptr ? 2 : 1;
}

class AlgorithmMatcher {
public:
    AlgorithmMatcher(const Pipeline& start, const Pipeline& own, const Sources& sources)
        : start_(start), own_(own), sources_(sources) {
        for (const FuncId func : algorithm_funcs(start)) {
            start_names_.insert(bare_name(start.funcs[func]));
        }
    }

    AlgorithmMatch run() {
        note(pair_outputs());
        note(interface_difference(start_, own_));
        compare_waiting();
        pair_rest_by_name();
        // A change to a producer also brings casts into its consumers, so the earliest is the cause.
        note(differences_.empty() ? stray_update() : differences_.begin()->second);
        if (start_.strict_float != own_.strict_float) {
            note("This text and the starting text do not agree on strict_float.");
        }
        return std::move(match_);
    }

private:
    void note(const std::string& difference) {
        if (match_.difference.empty()) {
            match_.difference = difference;
        }
    }

    /// False if they cannot be counterparts. A new name is fine, but not that of another Func of the starting text.
    bool pair_up(FuncId start, FuncId own) {
        if (const auto known = match_.counterparts.find(start); known != match_.counterparts.end()) {
            return known->second == own;
        }
        const std::string name = bare_name(own_.funcs[own]);
        if ((name != bare_name(start_.funcs[start]) && start_names_.contains(name)) || !paired_.insert(own).second) {
            return false;
        }
        match_.counterparts[start] = own;
        waiting_.push_back(start);
        return true;
    }

    std::string pair_outputs() {
        if (start_.outputs.size() != own_.outputs.size()) {
            return fmt::format("The pipeline has {}, where the starting text has {}.",
                               count_text(std::ssize(own_.outputs), "output"), start_.outputs.size());
        }
        for (size_t index = 0; index < start_.outputs.size(); index++) {
            const FuncId start = original_of(start_, start_.outputs[index].func);
            const FuncId own = original_of(own_, own_.outputs[index].func);
            const FuncId namesake = func_named(own_, start_.funcs[start].name);
            if ((namesake && original_of(own_, namesake) != own) || !pair_up(start, own)) {
                return fmt::format("The output is '{}', where that of the starting text is '{}'.", own_.funcs[own].name,
                                   start_.funcs[start].name);
            }
        }
        return {};
    }

    /// A difference hides the Funcs behind it, and goals still speak of those.
    void pair_rest_by_name() {
        for (const FuncId start : algorithm_funcs(start_)) {
            if (!start_.funcs[start].made_by && !start_.funcs[start].input && !match_.counterparts.contains(start)) {
                if (const FuncId own = func_named(own_, start_.funcs[start].name)) {
                    pair_up(start, own);
                }
            }
        }
        compare_waiting();
    }

    void compare_waiting() {
        while (!waiting_.empty()) {
            const Func& start = start_.funcs[waiting_.back()];
            const Func& own = own_.funcs[match_.counterparts.at(waiting_.back())];
            waiting_.pop_back();
            if (std::string difference = func_difference(start, own); !difference.empty()) {
                differences_.emplace(start.stages.front(), std::move(difference));
            }
        }
    }

    std::string func_difference(const Func& start, const Func& own) {
        const auto unlike = [&](std::string_view noun, size_t wanted, size_t found) {
            return fmt::format("'{}' has {}, where the starting text has {}.", own.name,
                               count_text(static_cast<int64_t>(found), noun), wanted);
        };
        if (start.args.size() != own.args.size()) {
            return unlike("dimension", start.args.size(), own.args.size());
        }
        if (start.types.size() != own.types.size()) {
            return unlike("value", start.types.size(), own.types.size());
        }
        if (start.stages.size() != own.stages.size()) {
            return unlike("update", start.stages.size() - 1, own.stages.size() - 1);
        }
        for (size_t number = 0; number < start.stages.size(); number++) {
            const Stage& stage = own_.stages[own.stages[number]];
            const std::string clause = stage_difference(start_.stages[start.stages[number]], stage);
            if (!clause.empty()) {
                const Span span = own_.ir->span(stage.origin);
                const int line = span ? sources_[span.file].position(span.begin).line : 0;
                return fmt::format("'{}'{} {}.", own_.name_of(own.stages[number]),
                                   line > 0 ? fmt::format(", in line {},", line) : "", clause);
            }
        }
        return {};
    }

    std::string stage_difference(const Stage& start, const Stage& own) {
        const Definition& wanted = start.written;
        const Definition& found = own.written;
        if (wanted.domain.size() != found.domain.size()) {
            return fmt::format("runs over {}, where the starting text has {}",
                               count_text(std::ssize(found.domain), "RVar"), wanted.domain.size());
        }
        if (wanted.conditions.size() != found.conditions.size()) {
            return fmt::format("has {} from 'where', and the starting text has {}",
                               count_text(std::ssize(found.conditions), "condition"), wanted.conditions.size());
        }
        const auto ranges = [](const Definition& definition) {
            std::vector<Expr> ends;
            for (const ReductionVar& rvar : definition.domain) {
                ends.insert(ends.end(), {rvar.range.min, rvar.range.extent});
            }
            return ends;
        };
        for (const auto& [part, start_list, own_list] :
             {std::tuple(" in its RDom", ranges(wanted), ranges(found)),
              std::tuple(" in its 'where'", wanted.conditions, found.conditions),
              std::tuple(" on its left side", wanted.args, found.args), std::tuple("", wanted.values, found.values)}) {
            if (const auto [a, b] = first_unlike(start, start_list, own, own_list); a) {
                const auto [wanted_text, found_text] = telling_texts(a, b);
                return fmt::format("has {}{} where the starting text has {}", found_text, part, wanted_text);
            }
        }
        return {};
    }

    /// The first two nodes that differ, from the left. Undefined if none do.
    std::pair<Expr, Expr> first_unlike(const Stage& start, std::span<const Expr> wanted, const Stage& own,
                                       std::span<const Expr> found) {
        std::vector<std::pair<Expr, Expr>> open;
        const auto add = [&](std::span<const Expr> a, std::span<const Expr> b) {
            for (size_t index = a.size(); index-- > 0;) {
                open.emplace_back(a[index], b[index]);
            }
        };
        std::set<std::pair<ExprId, ExprId>> seen;
        std::pair<Expr, Expr> other_types;
        for (add(wanted, found); !open.empty();) {
            const auto [a, b] = open.back();
            open.pop_back();
            if (!seen.emplace(a->id, b->id).second) {
                continue;
            }
            if (!are_alike(start, a, own, b)) {
                return {a, b};
            }
            // Mostly an operand is to blame for a type.
            other_types = a->type != b->type ? std::pair(a, b) : other_types;
            add(a->args, b->args);
        }
        return other_types;
    }

    bool are_alike(const Stage& start, Expr a, const Stage& own, Expr b) {
        const std::optional<ReadSource> wanted = source_of(start_, a);
        const std::optional<ReadSource> found = source_of(own_, b);
        const bool has_as_many = a->args.size() == b->args.size();
        if (wanted && found && wanted->func && found->func) {
            return pair_up(wanted->func, found->func) && a->element() == b->element() && has_as_many;
        }
        if (wanted && found) {
            return has_as_many && wanted->buffer && found->buffer &&
                   are_same_data(start_.ir->buffers[wanted->buffer], own_.ir->buffers[found->buffer]);
        }
        if (a->op != b->op || !has_as_many) {
            return false;
        }
        switch (a->op) {
        case Op::Var:
            if ((*start_.ir)[a->var()].role == VarRole::Shape) {
                match_.shapes[a->var()] = b->var();
            }
            return role_of(start_, start, a->var()) == role_of(own_, own, b->var());
        case Op::Cast:
        case Op::Constant:
            return a->type == b->type && a->payload == b->payload;
        case Op::Require:
        case Op::Print:
            return true;
        default:
            return a->payload == b->payload && std::ranges::equal(a->coefficients, b->coefficients);
        }
    }

    /// Of two nodes that differ, also where they read the same.
    std::pair<std::string, std::string> telling_texts(Expr a, Expr b) const {
        const std::string wanted = node_text(start_, a);
        const std::string found = node_text(own_, b);
        if (wanted != found) {
            return {wanted, found};
        }
        if (a->type != b->type) {
            return {wanted + " as " + to_string(a->type), found + " as " + to_string(b->type)};
        }
        if (a->op == Op::Var) {
            return {"the Var of another dimension", found};
        }
        return {a->op == Op::Load ? "other contents in it" : "another of that name", found};
    }

    /// No call as written leads to a Func that a directive made, so an update of one would go unseen.
    std::string stray_update() const {
        for (const FuncId id : data_flow_order(own_)) {
            const Func& func = own_.funcs[id];
            if ((func.made_by || func.input) && !paired_.contains(id) &&
                func.stages.size() != stages_as_made(own_, id)) {
                return fmt::format("'{}' has an update that the starting text lacks.", func.name);
            }
        }
        return {};
    }

    const Pipeline& start_;
    const Pipeline& own_;
    const Sources& sources_;
    std::set<std::string> start_names_;
    /// The learner's Funcs that have a counterpart, and the starting text's that are yet to be compared.
    std::set<FuncId> paired_;
    std::vector<FuncId> waiting_;
    /// By the starting text's first definition of the Func.
    std::map<StageId, std::string> differences_;
    AlgorithmMatch match_;
};

} // namespace

AlgorithmMatch match_algorithms(const Pipeline& start, const Pipeline& own, const Sources& own_sources) {
    return AlgorithmMatcher(start, own, own_sources).run();
}

} // namespace lw::grading
