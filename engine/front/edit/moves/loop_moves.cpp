// The moves that make loops and give them their kinds.

#include "engine/front/edit/moves/moves.h"
#include "engine/front/edit/spelling/borrow.h"
#include "engine/front/edit/spelling/speller.h"
#include "engine/pipeline/schedule/spelling.h"

namespace lw::edit {
namespace {

constexpr size_t most_gpu_axes = 3;

/// What the names of new loops begin with: `rx` for `r.x`, and `x` for `x.lane` and for `_0`.
std::string stem_of(std::string name) {
    if (name.size() == 2 && name[0] == '_' && name[1] >= '0' && name[1] <= '3') {
        return {"xycw"[name[1] - '0']};
    }
    if (name.ends_with(".lane") || name.ends_with(".step")) {
        return stem_of(name.substr(0, name.rfind('.')));
    }
    std::erase(name, '.');
    return name;
}

/// The loops of one stage, and the words for what is done to them.
class Loops {
public:
    Loops(Rewrite& rewrite, const StageName& stage) : rewrite_(rewrite), stage_(stage) {}

    const LoopOrder::Loop& operator[](const std::string& loop) const { return rewrite_.script().loop(stage_, loop); }
    bool is_rvar(const std::string& loop) const {
        return (*rewrite_.pipeline().ir)[(*this)[loop].var].role == VarRole::Reduction;
    }
    Word word(const std::string& loop) const { return loop_word(stage_, loop); }
    Word made_from(const std::string& loop, std::string name) const {
        return {is_rvar(loop) ? Word::Is::NewRVar : Word::Is::NewVar, std::move(name)};
    }
    Word inner_of(const std::string& loop) const { return made_from(loop, stem_of(loop) + "i"); }

    /// Where it can, the outer loop keeps the name, so that what is computed there stays there.
    /// An RVar's does only then: it would seem to be the whole of its RDom's dimension.
    Word outer_of(const std::string& loop) const {
        const VarId var = (*this)[loop].var;
        const bool is_level = std::ranges::any_of(rewrite_.pipeline().funcs, [&](const Func& func) {
            return func.compute.level.var.var == var || func.store.level.var.var == var ||
                   func.hoist.level.var.var == var;
        });
        return is_rvar(loop) && !is_level && !(*this)[loop].made_by ? made_from(loop, stem_of(loop) + "o") : word(loop);
    }

    Word factor(Move::Factor factor) const {
        if (!factor.times_natural) {
            return code(std::to_string(factor.value));
        }
        const Type type = rewrite_.pipeline().funcs[rewrite_.script().func(stage_.func)].types.front();
        return {.is = Word::Is::Width, .multiple = factor.value, .type = type};
    }

    /// The link that gave a loop its kind, if that names nothing but the loop and perhaps a factor.
    Links marking(const std::string& loop) const {
        return own_links(rewrite_, stage_, [&](const Script& script, const Link& link) {
            const LoopOrder::Loop& marked = script.loop(stage_, loop);
            if (std::ranges::count(link.directives, marked.marked_by) == 0 || !may_change(script, link)) {
                return false;
            }
            const std::vector<VarId> named = loops_in(script, link);
            const bool is_single =
                assist::is_listed(link.name, "parallel vectorize unroll serial") || named.size() == 1;
            return is_single && named.back() == marked.var &&
                   (named.size() == 1 || std::ranges::count(link.directives, marked.made_by) > 0);
        });
    }

    /// Whether a change to these loops, made where the link stands, is as if it were made at the end.
    bool is_last_word(const Link& link, const std::vector<std::string>& loops) const {
        const Script& script = rewrite_.script();
        const Links all = script.links_of(link.stage);
        return std::all_of(std::ranges::find(all, &link) + 1, all.end(), [&](const Link* later) {
            const std::vector<VarId> named = loops_in(script, *later);
            return !script.gives<Reorder, Fuse, RFactor, Specialize>(*later) &&
                   std::ranges::none_of(loops, [&](const std::string& loop) {
                       return std::ranges::count(named, (*this)[loop].var) > 0;
                   });
        });
    }

    /// A loop that is made from a parallel one would be parallel too. So the mark moves behind the phrase, to the
    /// loop that is to have it, and where it cannot, the others are made serial.
    void reshape(const Phrase& phrase, const std::string& marked, const Word& heir,
                 const std::optional<Word>& other) const {
        const LoopKind kind = (*this)[marked].kind;
        Links mark = kind == LoopKind::Serial ? Links{} : marking(marked);
        std::erase_if(mark, [](const Link* link) { return link->directives.size() > 1; });
        Phrases phrases{phrase};
        if (!mark.empty() || (kind != LoopKind::Serial && !other)) {
            phrases.push_back({std::string(directive_for(kind)), {heir}});
        } else if (kind != LoopKind::Serial) {
            phrases.push_back({"serial", {*other}});
        }
        std::vector<std::string> named;
        for (const Word& word : phrase.words) {
            if (word.is == Word::Is::Loop) {
                named.push_back(word.text);
            }
        }
        exchange(rewrite_, stage_, mark, phrases, !mark.empty() && is_last_word(*mark.back(), named));
    }

private:
    Rewrite& rewrite_;
    const StageName& stage_;
};

Phrase with_tail(Phrase phrase, Tail tail) {
    if (tail != Tail::Auto) {
        phrase.words.push_back(tail_word(tail));
    }
    return phrase;
}

/// `gpu_threads(x)` becomes `gpu_threads(x, y)`.
bool join_gpu_mark(Rewrite& rewrite, const StageName& stage, const std::string& loop, std::string_view directive) {
    const Links alike = own_links(rewrite, stage, [&](const Script& script, const Link& link) {
        return link.name == directive && &link == script.links_of(link.stage).back() && may_change(script, link) &&
               link.arguments.size() == link.directives.size() && link.arguments.size() < most_gpu_axes;
    });
    if (alike.empty() || directive == "gpu_lanes") {
        return false;
    }
    const Script& script = rewrite.script();
    std::vector<VarId> vars = loops_in(script, *alike[0]);
    vars.push_back(script.loop(stage, loop).var);
    Phrase phrase{std::string(directive)};
    for (const LoopOrder::Loop& each : script.pipeline().stages[alike[0]->stage].order.loops) {
        if (std::ranges::count(vars, each.var) > 0) {
            phrase.words.push_back(loop_word(stage, (*script.pipeline().ir)[each.var].name));
        }
    }
    exchange(rewrite, stage, alike, {phrase});
    return true;
}

void mark_by_factor(Rewrite& rewrite, const StageName& stage, const Move::Mark& move) {
    const Loops loops(rewrite, stage);
    const std::string loop = spoken_name(rewrite, stage, move.loop);
    const Phrase phrase =
        with_tail({std::string(directive_for(move.kind)), {loops.word(loop), loops.factor(*move.factor)}}, move.tail);
    const Links same = own_links(rewrite, stage, [&](const Script& script, const Link& link) {
        return link.name == phrase.name && may_change(script, link) &&
               loops_in(script, link).front() == script.loop(stage, loop).var;
    });
    exchange(rewrite, stage, same, {phrase},
             !same.empty() && (same.back()->directives.size() > 1 || loops.is_last_word(*same.back(), {loop})));
}

/// Changes the directive that gave the loop its kind, and says whether there was one that could be changed.
bool change_mark(Rewrite& rewrite, const StageName& stage, const Move::Mark& move) {
    const Links mark = Loops(rewrite, stage).marking(move.loop);
    if (mark.empty()) {
        return false;
    }
    const Link& link = *mark[0];
    const bool marks_inner = link.name != "parallel";
    const bool has_factor = link.directives.size() > 1;
    if (move.kind == LoopKind::Serial) {
        TextEdit edit;
        erase_links(rewrite.script(), mark, edit);
        rewrite.note(link.step, stage);
        // An earlier directive may have given it a kind too.
        return rewrite.try_commit(edit, [&](const Script& after) {
            return has_factor || after.loop(stage, move.loop).kind == LoopKind::Serial;
        });
    }
    if (has_factor && (!marks_inner || (move.kind != LoopKind::Vector && move.kind != LoopKind::Unrolled))) {
        return false;
    }
    Phrase phrase{std::string(directive_for(move.kind))};
    for (size_t i = 0; i < (has_factor ? link.arguments.size() : 1); i++) {
        phrase.words.push_back(borrow(rewrite.script(), link, i));
    }
    exchange(rewrite, stage, mark, {phrase});
    return true;
}

bool are_original(Rewrite& rewrite, const StageName& stage, const std::vector<std::string>& names) {
    const Stage& definition = rewrite.pipeline().stages[rewrite.script().stage(stage)];
    return std::ranges::all_of(names, [&](const std::string& name) {
        const VarId var = var_named(rewrite.pipeline(), rewrite.script().stage(stage), name);
        return std::ranges::count(rewrite.pipeline().funcs[definition.func].args, var) > 0 ||
               std::ranges::count(definition.domain, var, &ReductionVar::var) > 0;
    });
}

} // namespace

std::string spoken_name(Rewrite& rewrite, const StageName& stage, const std::string& loop) {
    if (!loop.ends_with(".lane") && !loop.ends_with(".step")) {
        return loop;
    }
    const Links maker = own_links(rewrite, stage, [&](const Script& script, const Link& link) {
        return link.is_editable && std::ranges::count(link.directives, script.loop(stage, loop).made_by) > 0;
    });
    if (maker.empty()) {
        throw Rejection({}, "the loop '{}' has no name that a directive could use", loop);
    }
    const Script& script = rewrite.script();
    const Link& link = *maker[0];
    const Loops loops(rewrite, stage);
    const auto position = &loops[loop] - script.pipeline().stages[script.stage(stage)].order.loops.data();
    const Word outer = borrow(script, link, 0);
    Phrase split{"split", {outer, outer, loops.inner_of(loop)}};
    for (size_t i = 1; i < link.arguments.size(); i++) {
        split.words.push_back(borrow(script, link, i));
    }
    exchange(rewrite, stage, maker,
             {split, {std::string(link.name), {link.name == "parallel" ? outer : split.words[2]}}});
    const Pipeline& after = rewrite.pipeline();
    return (*after.ir)[after.stages[rewrite.script().stage(stage)].order.loops.at(position).var].name;
}

void write(Rewrite& rewrite, const StageName& stage, const Move::Split& move) {
    const Loops loops(rewrite, stage);
    const std::string loop = spoken_name(rewrite, stage, move.loop);
    const Word outer = move.outer.empty()   ? loops.outer_of(loop)
                       : move.outer == loop ? loops.word(loop)
                                            : loops.made_from(loop, move.outer);
    const Word inner = move.inner.empty()   ? loops.inner_of(loop)
                       : move.inner == loop ? loops.word(loop)
                                            : loops.made_from(loop, move.inner);
    const bool inner_inherits = loops[loop].kind == LoopKind::Vector || loops[loop].kind == LoopKind::Unrolled;
    loops.reshape(with_tail({"split", {loops.word(loop), outer, inner, loops.factor(move.factor)}}, move.tail), loop,
                  inner_inherits ? inner : outer, inner_inherits ? outer : inner);
}

void write(Rewrite& rewrite, const StageName& stage, const Move::Tile& move) {
    const Loops loops(rewrite, stage);
    const std::string x = spoken_name(rewrite, stage, move.x);
    const std::string y = spoken_name(rewrite, stage, move.y);
    const Phrase tile{"tile",
                      {loops.word(x), loops.word(y), loops.inner_of(x), loops.inner_of(y), loops.factor(move.width),
                       loops.factor(move.height)}};
    const std::string& marked = loops[y].kind == LoopKind::Serial ? x : y;
    loops.reshape(with_tail(tile, move.tail), marked, loops.word(marked), loops.inner_of(marked));
}

void write(Rewrite& rewrite, const StageName& stage, const Move::Fuse& move) {
    const Loops loops(rewrite, stage);
    const std::string inner = spoken_name(rewrite, stage, move.inner);
    const std::string outer = spoken_name(rewrite, stage, move.outer);
    const Word fused = loops.made_from(loops.is_rvar(inner) ? inner : outer, stem_of(inner) + stem_of(outer));
    loops.reshape({"fuse", {loops.word(inner), loops.word(outer), fused}},
                  loops[outer].kind == LoopKind::Serial ? inner : outer, fused, std::nullopt);
}

void write(Rewrite& rewrite, const StageName& stage, const Move::Mark& move) {
    if (is_gpu(move.kind)) {
        open_gpu_branch(rewrite, stage, true);
    }
    if (move.factor) {
        mark_by_factor(rewrite, stage, move);
        return;
    }
    if (rewrite.script().loop(stage, move.loop).kind == move.kind || change_mark(rewrite, stage, move)) {
        return;
    }
    Move::Mark named = move;
    named.loop = spoken_name(rewrite, stage, move.loop);
    if ((named.loop != move.loop && change_mark(rewrite, stage, named)) ||
        (is_gpu(move.kind) && join_gpu_mark(rewrite, stage, named.loop, directive_for(move.kind)))) {
        return;
    }
    append(rewrite, {stage, {{std::string(directive_for(move.kind)), {loop_word(stage, named.loop)}}}});
}

void write(Rewrite& rewrite, const StageName& stage, const Move::GpuTile& move) {
    if (move.loops.empty() || move.loops.size() > most_gpu_axes || move.loops.size() != move.threads.size()) {
        throw Rejection({}, "a GPU tile has one to three loops, and a number of threads for each");
    }
    open_gpu_branch(rewrite, stage, !are_original(rewrite, stage, move.loops));
    const Loops loops(rewrite, stage);
    Phrase tile{"gpu_tile"};
    for (const std::string& loop : move.loops) {
        tile.words.push_back(loops.word(loop));
    }
    for (const std::string& loop : move.loops) {
        tile.words.push_back(loops.inner_of(loop));
    }
    for (const int64_t threads : move.threads) {
        tile.words.push_back(loops.factor({threads}));
    }
    // An update's default tail would need an output whose size is a multiple of the block's.
    append(rewrite,
           {stage, {with_tail(tile, stage.number > 0 && move.tail == Tail::Auto ? Tail::GuardWithIf : move.tail)}});
}

void write(Rewrite& rewrite, const StageName& stage, const Move::RFactor& move) {
    const std::string loop = spoken_name(rewrite, stage, move.loop);
    const Phrase factor{"rfactor", {loop_word(stage, loop), {Word::Is::NewVar, "u"}}};
    const LoopLevel& level = rewrite.pipeline().funcs[rewrite.script().func(stage.func)].compute.level;
    const bool is_in_loop = level.kind == LoopLevel::Kind::Loop;
    const Phrase placement =
        is_in_loop ? Phrase{"compute_at", level_words(rewrite.script(), level_name(rewrite.pipeline(), level))}
                   : Phrase{"compute_root"};
    append(rewrite,
           {stage, {factor, placement}, true, unused_identifier(rewrite.script().text(), stage.func + "_intm")});
}

} // namespace lw::edit
