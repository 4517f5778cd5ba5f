#include "engine/front/assist/loops.h"

#include <algorithm>

namespace lw::assist {
namespace {

using Names = std::vector<std::string>;

/// `pyramid` of `pyramid[i].in()`: all of those have the same Vars.
std::string_view stem_of(std::string_view func) {
    return func.substr(0, func.find_first_of("[.$"));
}

void apply_change(const LoopChange& change, std::vector<NamedLoop>& loops) {
    std::vector<NamedLoop> made;
    if (change.added.size() == 2) {
        made = {{change.added[1], "inner part of " + change.removed[0]},
                {change.added[0], "outer part of " + change.removed[0]}};
    } else {
        made = {{change.added[0], change.removed.size() == 2
                                      ? "fuses " + change.removed[0] + " and " + change.removed[1]
                                      : "was " + change.removed[0]}};
    }
    auto place = std::ranges::find(loops, change.removed[0], &NamedLoop::name) - loops.begin();
    std::erase_if(loops, [&](const NamedLoop& loop) {
        return std::ranges::count(change.removed, loop.name) + std::ranges::count(change.added, loop.name) > 0;
    });
    place = std::min(place, std::ssize(loops));
    loops.insert(loops.begin() + place, made.begin(), made.end());
}

class LoopFinder {
public:
    LoopFinder(const Outline& outline, const StageName& stage, int cursor)
        : outline_(outline), tokens_(outline.tokens()), stage_(stage), cursor_(cursor) {}

    std::vector<NamedLoop> find(const Facts& facts, Directives which) const {
        const std::vector<const FuncFacts*> known = funcs_called(facts, stem_of(stage_.func));
        const FuncFacts::Stage* ran =
            !known.empty() && stage_.number < std::ssize(known[0]->stages) ? &known[0]->stages[stage_.number] : nullptr;
        Names first = defined_loops();
        // An update may have its RVars from an Expr that stands elsewhere.
        if (ran && (first.empty() || stage_.number > 0)) {
            first = spell_all(ran->loops);
        }
        std::vector<NamedLoop> loops;
        for (std::string& name : first) {
            loops.push_back({std::move(name), "of the definition"});
        }
        if (which == Directives::None || loops.empty()) {
            return loops;
        }
        if (ran && known.size() == 1 && stage_.func == stem_of(stage_.func)) {
            for (const LoopChange& change : ran->changes) {
                apply_if_hidden(change, loops);
            }
        }
        for (const Written& each : written_changes()) {
            if ((each.token < cursor_ || which == Directives::All) && !is_in_other_branch(each.token)) {
                apply_change(each.change, loops);
            }
        }
        return loops;
    }

private:
    struct Written {
        LoopChange change;
        /// The end of its call.
        int token = 0;
    };

    /// What the text shows is read from there, since it may have been edited.
    /// The change that `vectorize(x, 8)` makes has a loop that nothing can name, and is left out with it.
    void apply_if_hidden(const LoopChange& ran, std::vector<NamedLoop>& loops) const {
        const LoopChange change{spell_all(ran.removed), spell_all(ran.added)};
        if (ran.called_on != stage_.func &&
            std::ranges::count(change.added, "") + std::ranges::count(change.removed, "") == 0) {
            apply_change(change, loops);
        }
    }

    /// Of an RDom, by its constructor's arguments. 0 if they do not tell.
    int dimensions_of(const Symbol& domain) const {
        if (domain.bracket < 0) {
            return 0;
        }
        const std::vector<Stretch> arguments = tokens_.arguments(domain.bracket, tokens_.end_of(domain.bracket));
        return tokens_[arguments[0].first].is("{") ? 0 : static_cast<int>(arguments.size()) / 2;
    }

    /// A one-dimensional RDom is its own loop.
    std::string shortest(std::string loop) const {
        const Symbol* domain = loop.ends_with(".x") ? outline_.find(stem_of(loop), cursor_) : nullptr;
        return domain && dimensions_of(*domain) == 1 ? std::string(domain->name) : std::move(loop);
    }

    /// The source's word for a loop that the pipeline calls `name`, since `Var x("column")` has two. Else empty.
    std::string spell(const std::string& name) const {
        const std::string_view stem = stem_of(name);
        const std::string rest = name.substr(stem.size());
        if (!rest.empty() && !is_listed(rest, ".x .y .z .w") && !rest.starts_with('[')) {
            return {};
        }
        for (const Symbol* symbol : outline_.visible_at(cursor_)) {
            const bool is_loop = is_var(symbol->type) || (symbol->type && symbol->type->is(HostType::Kind::RDom));
            const std::string_view label = symbol->bracket < 0 ? "" : tokens_[tokens_.end_of(symbol->bracket) - 1].text;
            if (is_loop && (label.starts_with('"') ? label.substr(1, label.size() - 2) : symbol->name) == stem) {
                return shortest(std::string(symbol->name) + rest);
            }
        }
        return name.starts_with('_') ? name : "";
    }

    Names spell_all(const Names& names) const {
        Names spelt(names.size());
        std::ranges::transform(names, spelt.begin(), [&](const std::string& name) { return spell(name); });
        return spelt;
    }

    /// From the text of the stage's definition.
    Names defined_loops() const {
        int number = 0;
        for (int close = 0; close < tokens_.size(); close++) {
            const bool assigns = tokens_[close].is(")") && tokens_.is_among(close + 1, "= += -= *= /=");
            const int open = assigns ? tokens_.start_of(close) : -1;
            if (open < 0 || stem_of(meaning_at(outline_, open - 1).stage.func) != stem_of(stage_.func)) {
                continue;
            }
            // `f(x) += ...` as the first definition is the pure one and an update.
            number += number == 0 && stage_.number > 0 && !tokens_[close + 1].is("=") ? 1 : 0;
            if (number++ == stage_.number) {
                return loops_of_definition(open, close);
            }
        }
        return {};
    }

    Names loops_of_definition(int open, int close) const {
        Names loops;
        for (int at = open; stage_.number > 0 && at < tokens_.size() && !tokens_[at].is(";") && loops.empty(); at++) {
            const Symbol* domain = tokens_.is_word(at) ? outline_.find(tokens_[at].text, at) : nullptr;
            if (domain && domain->type && domain->type->is(HostType::Kind::RDom)) {
                for (int dimension = 0; dimension < std::min(dimensions_of(*domain), 4); dimension++) {
                    loops.push_back(shortest(std::string(domain->name) + '.' + "xyzw"[dimension]));
                }
            }
        }
        for (const Stretch argument : tokens_.arguments(open, close)) {
            const HostType* type = argument.first == argument.last ? meaning_at(outline_, argument.last).type : nullptr;
            if (type && type->is(HostType::Kind::Var)) {
                loops.push_back(tokens_.text_of(argument));
            } else if (stage_.number == 0) {
                return {};
            }
        }
        return loops;
    }

    std::vector<Written> written_changes() const {
        std::vector<Written> written;
        for (int at = 0; at < tokens_.size(); at++) {
            const bool is_call = tokens_[at - 1].is(".") && tokens_[at + 1].is("(") && tokens_.is_closed(at + 1);
            if (!is_call || !tokens_.is_among(at, "split fuse rename tile gpu_tile")) {
                continue;
            }
            const StageName of = meaning_at(outline_, at - 2).stage;
            if (of.func == stage_.func && of.number == stage_.number && stage_.variant.starts_with(of.variant)) {
                for (LoopChange& change : changes_by(at)) {
                    written.push_back({std::move(change), tokens_.end_of(at + 1)});
                }
            }
        }
        return written;
    }

    std::vector<LoopChange> changes_by(int directive) const {
        Names names;
        size_t width = 2;
        const int open = directive + 1;
        for (const Stretch argument : tokens_.arguments(open, tokens_.end_of(open))) {
            const bool is_list = tokens_[argument.first].is("{");
            const std::vector<Stretch> parts =
                is_list ? tokens_.arguments(argument.first, argument.last) : std::vector{argument};
            width = is_list ? parts.size() : width;
            for (const Stretch part : parts) {
                names.push_back(shortest(tokens_.text_of(part)));
            }
        }
        std::erase_if(names, [](const std::string& name) {
            return name.find("TailStrategy") != std::string::npos || name.find("DeviceAPI") != std::string::npos;
        });
        if (tokens_[directive].is("gpu_tile")) {
            // Each axis has three arguments, or four.
            width = names.size() < 6 ? 1 : names.size() < 9 ? 2 : 3;
        }
        if (tokens_.is_among(directive, "tile gpu_tile")) {
            std::vector<LoopChange> splits;
            const size_t outers = names.size() >= 4 * width ? width : 0;
            for (size_t loop = 0; loop < width && names.size() >= 3 * width; loop++) {
                splits.push_back({{names[loop]}, {names[outers + loop], names[outers + width + loop]}});
            }
            return splits;
        }
        if (names.size() < (tokens_[directive].is("rename") ? 2 : 3)) {
            return {};
        }
        if (tokens_[directive].is("split")) {
            return {{{names[0]}, {names[1], names[2]}}};
        }
        if (tokens_[directive].is("fuse")) {
            return {LoopChange{Names{names[0], names[1]}, {names[2]}}};
        }
        return {LoopChange{{names[0]}, {names[1]}}};
    }

    /// Whether a token never runs together with the cursor: they are on different sides of an `else`.
    bool is_in_other_branch(int token) const {
        const int early = std::min(token, cursor_);
        const int late = std::max(token, cursor_);
        for (int block = tokens_.open_after(early); block >= 0; block = tokens_.open_after(block - 1)) {
            int next = tokens_.skip(block);
            while (tokens_[next].is("else") && next < late) {
                next += tokens_[next + 1].is("if") ? tokens_.skip(next + 2) - next : 1;
                next = tokens_.skip(next);
                if (late < next) {
                    return true;
                }
            }
        }
        return false;
    }

    const Outline& outline_;
    const Tokens& tokens_;
    const StageName& stage_;
    int cursor_;
};

} // namespace

std::vector<NamedLoop> loops_of(const Outline& outline, const Facts& facts, const StageName& stage, int cursor,
                                Directives which) {
    if (stage.func.empty() || stage.number < 0) {
        return {};
    }
    std::vector<NamedLoop> loops = LoopFinder(outline, stage, cursor).find(facts, which);
    std::erase_if(loops, [](const NamedLoop& loop) { return loop.name.empty(); });
    return loops;
}

std::vector<const FuncFacts*> funcs_called(const Facts& facts, std::string_view variable) {
    std::vector<const FuncFacts*> found;
    for (const FuncFacts& func : facts) {
        if (func.name == variable) {
            return {&func};
        }
        const bool is_element = func.name.starts_with(std::string(variable) + '[');
        if (is_element || std::ranges::count(func.spellings, variable) > 0) {
            found.push_back(&func);
        }
    }
    return found;
}

} // namespace lw::assist
