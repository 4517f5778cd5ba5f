#include "engine/analysis/listing/symbol_note.h"

#include "engine/analysis/coverage.h"
#include "engine/analysis/figures.h"
#include "engine/analysis/listing/bound_words.h"
#include "engine/analysis/listing/buffer_note.h"
#include "engine/analysis/lowered_listing.h"
#include "engine/analysis/marks.h"
#include "engine/base/listing.h"
#include "engine/ir/rewrite.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {
namespace {

/// The name that a `let` or a loop brings in, which is the first on its line.
const Listing::Token* declared_on(const Listing::Line& line, const Ir& ir) {
    const bool declares = line.anchor.part || (line.stmt && (ir[line.stmt].as<For>() || ir[line.stmt].as<Let>()));
    const auto found = std::ranges::find(line.tokens, Listing::Style::Variable, &Listing::Token::style);
    return declares && found != line.tokens.end() ? &*found : nullptr;
}

std::string text_of(const Listing::Line& line, const Listing::Token& token) {
    return line.text.substr(token.begin, token.end - token.begin);
}

/// An end of a region, as bounds inference named it.
struct NamedEnd {
    const BoundsTrail::Region* region = nullptr;
    int dimension = 0;
    BoundEnd end = BoundEnd::Min;
    bool fresh = false;
};

std::optional<NamedEnd> end_named(const BoundsTrail& trail, const Ir& ir, VarId var) {
    const int dimension = ir[var].dimension;
    for (const BoundsTrail::Region& region : trail.regions) {
        for (const Box* box : {&region.whole, &region.fresh}) {
            if (dimension >= 0 && dimension < std::ssize(*box)) {
                const auto [low, high] = (*box)[dimension];
                if (is_bare(low, var) || is_bare(high, var)) {
                    return NamedEnd{&region, dimension, is_bare(low, var) ? BoundEnd::Min : BoundEnd::Max,
                                    box == &region.fresh};
                }
            }
        }
    }
    return std::nullopt;
}

/// Whether a condition is, or has as a conjunct, `var <= something`.
bool is_lower_limit(Expr condition, VarId var) {
    if (condition->op == Op::And) {
        return is_lower_limit(condition->args[0], var) || is_lower_limit(condition->args[1], var);
    }
    return (condition->op == Op::LessEqual || condition->op == Op::Less) && is_bare(condition->args[0], var);
}

class SymbolExplainer {
public:
    SymbolExplainer(LoweredReading& reading, const Listing& listing, int line)
        : reading_(reading), ir_(reading.ir()), tree_(reading.lowered.tree), values_(reading.values), listing_(listing),
          line_(line) {
        int depth = listing.lines[line].depth + 1;
        for (int outer = line; outer >= 0; outer--) {
            const Listing::Line& text = listing.lines[outer];
            if (text.depth < depth && text.change != Listing::Change::Removed) {
                depth = text.depth;
                enter(text);
            }
        }
    }

    std::optional<SymbolNote> explain(const Listing::Token& token) {
        const Listing::Line& line = listing_.lines[line_];
        note_.name = text_of(line, token);
        const Listing::Line* declaration = declaration_of(token);
        if (token.style == Listing::Style::Stage) {
            note_.turn = turn_words({}, &line);
            return explain_buffer(reading_, line, std::move(note_));
        }
        if (token.var) {
            explain_variable(token.var, declaration);
        } else if (declaration) {
            explain_part(ir_[declaration->anchor.part], declaration->stage);
        } else {
            return explain_last_index(reading_, std::move(note_));
        }
        return std::move(note_);
    }

private:
    /// Regions are in the variables of the loop tree, whose loops must then be on the turns of these copies of them.
    void enter(const Listing::Line& line) {
        const For* loop = line.stmt ? ir_[line.stmt].as<For>() : nullptr;
        if (loop == nullptr) {
            return;
        }
        loops_.insert(loops_.begin(), &line);
        const std::optional<Scalar> turn = values_.value_of_variable(loop->var);
        if (const VarId original = tree_[line.place].var; original && turn && loop->part != LoopPart::WarmUp) {
            values_.set(original, *turn);
        }
    }

    const Listing::Line* declaration_of(const Listing::Token& token) const {
        for (int at = line_; at >= 0; at--) {
            const Listing::Line& line = listing_.lines[at];
            const Listing::Token* declared = declared_on(line, ir_);
            if (declared && declared->var == token.var && (token.var || text_of(line, *declared) == note_.name)) {
                return &line;
            }
        }
        return nullptr;
    }

    /// The loops that `value` changes with, or without one all those round a line.
    std::string turn_words(Expr value, const Listing::Line* line) {
        std::vector<std::string> turns;
        for (const Listing::Line* head : loops_) {
            const For& loop = *ir_[head->stmt].as<For>();
            if (extent_value(loop.extent, values_) == 0) {
                is_reached_ = false;
                return fmt::format("{}no turns {}", turns.empty() ? "" : "in a copy with ",
                                   turns.empty() ? "at this size" : fmt::format("at {}", fmt::join(turns, ", ")));
            }
            const Listing::Token& name = *declared_on(*head, ir_);
            const std::optional<Scalar> turn = values_.value_of_variable(name.var);
            if (turn && head != line && (!value || Dependence(loop.var)(value))) {
                turns.push_back(fmt::format("{} = {}", text_of(*head, name), turn->payload));
            }
        }
        return turns.empty() ? "" : fmt::format("at {}", fmt::join(turns, ", "));
    }

    std::string value_words(Expr e) {
        if (e->op == Op::Ramp) {
            const auto first = values_.integer(e->args[0]);
            const auto stride = values_.integer(e->args[1]);
            return first && stride ? range_words(first, *first + *stride * (e->type.lanes - 1)) : "";
        }
        const std::optional<Scalar> value = values_.value(e->op == Op::Broadcast ? e->args[0] : e);
        return value ? scalar_text(*value) : "";
    }

    static std::string type_words(Type type) {
        const std::string element = short_name(type.element());
        return type.is_vector() ? fmt::format("{} lanes of {}", type.lanes, element) : "One " + element;
    }

    void explain_part(Expr part, StageId stage) {
        note_.turn = turn_words(part, nullptr);
        note_.value = is_reached_ ? value_words(part) : "";
        note_.meaning = type_words(part->type) + (part->reads_memory ? ", whose value depends on the data." : ".");
        note_.turn = note_.value.empty() && is_reached_ ? "" : note_.turn;
        if (std::vector quotes = quotes_of(reading_, {&part->origin, 1}, stage); !quotes.empty()) {
            note_.steps.push_back({"Written as", "", std::move(quotes)});
        }
    }

    void explain_variable(VarId var, const Listing::Line* declaration) {
        const Variable& variable = ir_[var];
        note_.func = variable.func;
        if (variable.role == VarRole::Scalar || variable.role == VarRole::Shape) {
            return explain_argument(reading_, var, note_);
        }
        if (declaration == nullptr) {
            note_.meaning = variable.role == VarRole::Semaphore ? "A count that the two sides of a fork share."
                                                                : "A variable of the definition.";
        } else if (const For* loop = ir_[declaration->stmt].as<For>()) {
            explain_loop(*loop, var, *declaration);
        } else if (variable.role == VarRole::Bound || variable.role == VarRole::Coordinate) {
            note_.turn = turn_words(variable.definition, nullptr);
            note_.value = is_reached_ ? value_words(variable.definition) : "";
            if (variable.role == VarRole::Bound) {
                return explain_bound(variable, *declaration);
            }
            explain_coordinate(variable, *declaration);
        } else {
            explain_part(ir_[declaration->stmt].as<Let>()->value, declaration->stage);
        }
    }

    /// `shown` is the loop's own variable, or the coordinate that it steps through.
    void explain_loop(const For& loop, VarId shown, const Listing::Line& head) {
        note_.turn = turn_words({}, &head);
        const auto value_at = [&](Expr turn) -> std::optional<int64_t> {
            Evaluator trial = values_;
            const std::optional<Scalar> counter = values_.value(turn);
            trial.set(loop.var, counter.value_or(Scalar::from_int(Type::index(), 0)));
            const std::optional<Scalar> value = trial.value_of_variable(shown);
            return counter && value ? std::optional(value->payload) : std::nullopt;
        };
        const auto first = value_at(ir_[loop.var].range.min);
        const auto last = value_at(ir_[loop.var].range.max);
        const Nest::Count turns = extent_value(loop.extent, values_);
        if (is_reached_ && first && last && turns) {
            note_.value = scalar_text(*values_.value_of_variable(shown));
            note_.ruler = {*first, *last, *turns, (*turns - 1) / 2, count_text(*turns, "turn")};
        }
        constexpr std::string_view parts[] = {"", ", at its leading edge, where a clamp or guard is needed",
                                              ", in its steady state, which needs no clamp, guard or shift",
                                              ", in its tail, where a clamp, guard or shift is needed",
                                              ", which starts early once to fill the windows"};
        note_.meaning =
            fmt::format("A loop of {}{}.", reading_.pipeline.name_of(head.stage), parts[static_cast<int>(loop.part)]);
        if (loop.part != LoopPart::WarmUp) {
            add_descent(head.place);
        }
    }

    void explain_coordinate(const Variable& variable, const Listing::Line& let) {
        const StageId stage = variable.stage ? variable.stage : let.stage;
        note_.meaning = stage ? fmt::format("A coordinate of {}, worked out from its loops.",
                                            reading_.pipeline.name_of(definition_of(reading_.pipeline, stage)))
                              : "A coordinate, worked out from the loops.";
        if (tree_[let.place].stage == stage) {
            add_descent(let.place);
        }
    }

    /// From the region of a loop's Func, through the splits, to the loop.
    void add_descent(PlaceId id) {
        const Place& loop = tree_[id];
        if (loop.kind != PlaceKind::Loop) {
            return;
        }
        const Pipeline& pipeline = reading_.pipeline;
        const LoopDescent descent = descent_of(pipeline.stages[loop.stage], loop.name);
        const std::vector<VarId>& args = pipeline.funcs[loop.func].args;
        const auto dimension = std::ranges::find(args, descent.var) - args.begin();
        const PlaceId production = production_around(tree_, id);
        const BoundsTrail::Region* region = region_at(reading_.lowered, tree_[production].level, production);
        if (region && dimension < std::ssize(args)) {
            note_.steps = steps_to_range(reading_, *region, static_cast<int>(dimension));
        }
        for (const ReductionVar& reduction : pipeline.stages[loop.stage].domain) {
            if (reduction.var == descent.var) {
                note_.steps.push_back(step_of(reduction, loop.stage));
            }
        }
        for (const DirectiveId directive : descent.directives) {
            note_.steps.push_back(step_of(pipeline.directives[directive]));
        }
        note_.func = loop.func;
        note_.is_chain = true;
    }

    SymbolNote::Step step_of(const ReductionVar& reduction, StageId stage) {
        const auto first = values_.integer(reduction.range.min);
        const auto extent = values_.integer(reduction.range.extent);
        return {fmt::format("The RDom runs along {}", ir_[reduction.var].name),
                range_words(first, first && extent ? std::optional(*first + *extent - 1) : std::nullopt),
                quotes_of(reading_, {&ir_[reduction.var].origin, 1}, stage)};
    }

    SymbolNote::Step step_of(const Directive& directive) {
        SymbolNote::Step step{"It is renamed", "", quotes_of(reading_, {&directive.origin, 1}, directive.stage)};
        if (const auto* split = std::get_if<Split>(&directive.action)) {
            const std::optional<int64_t> factor = values_.integer(split->factor);
            step.text = fmt::format("{} is split", ir_[split->old.var].name);
            step.figure = factor ? fmt::format("by {}", *factor) : "";
        } else if (const auto* fuse = std::get_if<Fuse>(&directive.action)) {
            step.text = fmt::format("{} and {} are fused", ir_[fuse->inner.var].name, ir_[fuse->outer.var].name);
        }
        return step;
    }

    void explain_bound(const Variable& variable, const Listing::Line& let) {
        for (StmtId stmt = let.stmt; stmt && ir_[stmt].as<Let>(); stmt = ir_[stmt].site.replaces) {
            if (const auto named = end_named(*reading_.lowered.trail, ir_, ir_[stmt].as<Let>()->var)) {
                return explain_end(*named);
            }
        }
        const Place& place = tree_[let.place ? let.place : root_place];
        if (place.kind == PlaceKind::Loop) {
            note_.meaning =
                fmt::format("Where the steady state of the loop over {} {}.", ir_[place.name].name,
                            begins_steady_state(let) ? "begins, after the turns that need a clamp or guard"
                                                     : "ends, and turns need a clamp, guard or shift again");
            return add_descent(let.place);
        }
        // The front of a window that is filled by early turns.
        const auto slide = std::ranges::find(place.slides, true, &Slide::warms_up);
        const BoundsTrail::Region* region = region_at(reading_.lowered, place.level, let.place);
        if (slide != place.slides.end() && region) {
            return explain_end({region, slide->dimension, BoundEnd::Max, false});
        }
        note_.meaning = variable.func
                            ? fmt::format("An end of a region of {}.", reading_.pipeline.funcs[variable.func].name)
                            : "An end of a region.";
        if (std::vector quotes = quotes_of(reading_, {&variable.origin, 1}, let.stage); !quotes.empty()) {
            note_.steps.push_back({"It comes from", "", std::move(quotes)});
        }
    }

    bool begins_steady_state(const Listing::Line& let) const {
        const VarId var = ir_[let.stmt].as<Let>()->var;
        return std::ranges::any_of(listing_.lines, [&](const Listing::Line& line) {
            const For* loop = line.stmt && line.place == let.place ? ir_[line.stmt].as<For>() : nullptr;
            const If* branch = line.stmt && line.place == let.place ? ir_[line.stmt].as<If>() : nullptr;
            return (loop && loop->part == LoopPart::Steady && is_bare(loop->min, var)) ||
                   (branch && is_lower_limit(branch->condition, var));
        });
    }

    void explain_end(const NamedEnd& named) {
        const BoundsTrail::Region& region = *named.region;
        const Func& func = reading_.pipeline.funcs[tree_[region.production].func];
        note_.meaning = fmt::format("The {} {} of {} that {} {}.", named.end == BoundEnd::Min ? "first" : "last",
                                    ir_[func.args[named.dimension]].name, func.name,
                                    level_words(reading_, region.level), named.fresh ? "computes anew" : "needs");
        note_.steps = steps_to_end(reading_, region, named.dimension, named.end, named.fresh);
        note_.is_chain = true;
        const Interval& ends = (named.fresh ? region.fresh : region.whole)[named.dimension];
        const auto first = values_.integer(ends.min);
        const auto last = values_.integer(ends.max);
        if (!is_reached_ || !first || !last) {
            return;
        }
        // An unrolled loop has no middle turn, and threads count from zero.
        if (!note_.value.empty() && note_.value != std::to_string(named.end == BoundEnd::Min ? *first : *last)) {
            note_.steps.push_back({"This copy of the code is for another turn", note_.value});
        } else if (*last >= *first) {
            note_.ruler = ruler_of(func, named.dimension, *first, *last);
            note_.ruler->marked = named.end == BoundEnd::Min ? 0 : note_.ruler->cells - 1;
        }
    }

    SymbolNote::Ruler ruler_of(const Func& func, int dimension, int64_t first, int64_t last) {
        const int64_t points = last - first + 1;
        SymbolNote::Ruler ruler{first, last, points, 0, count_text(points, slice_noun(dimension, func.args.size()))};
        for (const Place& loop : tree_) {
            if (loop.kind == PlaceKind::Loop && loop.loop_kind == LoopKind::Vector && loop.stage == func.stages[0] &&
                descent_of(reading_.pipeline.stages[loop.stage], loop.name).var == func.args[dimension]) {
                const int64_t lanes = as_int(loop.range.extent).value_or(1);
                ruler.cells = (points + lanes - 1) / lanes;
                ruler.text += fmt::format(": {}", count_text(points / lanes, "vector"));
                ruler.text += points % lanes == 0 ? "" : fmt::format(" and a tail of {}", points % lanes);
                break;
            }
        }
        return ruler;
    }

    LoweredReading& reading_;
    const Ir& ir_;
    const LoopTree& tree_;
    Evaluator& values_;
    const Listing& listing_;
    int line_;
    /// The heads of those that the line is in, outermost first.
    std::vector<const Listing::Line*> loops_;
    /// None of them is without turns.
    bool is_reached_ = true;
    SymbolNote note_;
};

} // namespace

std::optional<SymbolNote> explain_symbol(LoweredReading reading, const Listing& listing, int line, int token) {
    if (listing.lines[line].change == Listing::Change::Removed) {
        return std::nullopt;
    }
    return SymbolExplainer(reading, listing, line).explain(listing.lines[line].tokens[token]);
}

} // namespace lw
