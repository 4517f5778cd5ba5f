// The moves that say where a Func is computed and stored, and that give a stage another's schedule.

#include "engine/front/edit/moves/moves.h"
#include "engine/front/edit/spelling/borrow.h"

namespace lw::edit {
namespace {

/// `verb` is `compute` or `store`.
Phrase level_phrase(Rewrite& rewrite, std::string_view verb, Move::Level level) {
    if (level.kind != LoopLevel::Kind::Loop) {
        return {fmt::format("{}_{}", verb, level.kind == LoopLevel::Kind::Root ? "root" : "inline")};
    }
    // Only the consumer is meant, whoever else gets its directive.
    const bool only_this_stage = std::exchange(rewrite.only_this_stage, true);
    level.loop = spoken_name(rewrite, level_words(rewrite.script(), level)[1].stage, level.loop);
    rewrite.only_this_stage = only_this_stage;
    return {fmt::format("{}_at", verb), level_words(rewrite.script(), level)};
}

template <typename Action>
Links changeable(Rewrite& rewrite, const StageName& stage) {
    return own_links(rewrite, stage, [](const Script& script, const Link& link) {
        return script.gives<Action>(link) && may_change(script, link);
    });
}

const Func& func_named(Rewrite& rewrite, const StageName& stage) {
    return rewrite.pipeline().funcs[rewrite.script().func(stage.func)];
}

/// The last directive counts, so one that cannot be changed is overruled by a new one.
template <typename Action>
void set_level(Rewrite& rewrite, const StageName& stage, const Phrase& phrase, Func::Placement Func::* placement) {
    Links old = changeable<Action>(rewrite, stage);
    if (!old.empty() && old.back() != rewrite.script().link_of((func_named(rewrite, stage).*placement).directive)) {
        old.clear();
    }
    exchange(rewrite, stage, old, {phrase});
}

/// A first store level stands beside the compute level, as people write it.
bool put_before_compute(Rewrite& rewrite, const StageName& stage, const Phrase& store) {
    const Script& script = rewrite.script();
    const Func& func = func_named(rewrite, stage);
    const Link* link = script.link_of(func.compute.directive);
    if (func.store.directive || !link || !may_change(script, *link) ||
        (rewrite.only_this_stage && script.is_repeated(link->step))) {
        return false;
    }
    Phrase compute{std::string(link->name)};
    for (const Link::Argument& argument : link->arguments) {
        compute.words.push_back(code(std::string(script.text()[argument.span])));
    }
    return exchange_in_place(rewrite, stage, {link}, {store, compute});
}

void make_inline(Rewrite& rewrite, const StageName& stage) {
    const bool is_pure = func_named(rewrite, stage).stages.size() == 1;
    const Links old = own_links(rewrite, stage, [&](const Script& script, const Link& link) {
        return may_change(script, link) &&
               (script.gives<ComputeAt, StoreAt, HoistAt>(link) || (is_pure && needs_loops(script, link)));
    });
    const FuncId func = rewrite.script().func(stage.func);
    const Link* maker = rewrite.script().link_of(rewrite.pipeline().funcs[func].made_by);
    Links gone = old;
    // An inlined wrapper does nothing, so its whole statement goes.
    const bool is_idle = maker && maker->name == "in" && may_change(rewrite.script(), *maker) && !old.empty() &&
                         maker->step == old.front()->step && rewrite.script().as<Statement::Evaluate>(maker->step);
    if (is_idle) {
        gone.push_back(maker);
        TextEdit edit;
        erase_links(rewrite.script(), gone, edit);
        rewrite.note(maker->step, stage);
        if (rewrite.try_commit(edit, [&](const Script& after) { return !find_stage(after.pipeline(), stage); })) {
            return;
        }
    }
    exchange(rewrite, stage, old, {});
    if (func_named(rewrite, stage).compute.level.kind != LoopLevel::Kind::Inline) {
        append(rewrite, {stage, {{"compute_inline"}}});
    }
}

bool is_copied(const Script& script, const Link& link, bool with_levels) {
    return script.gives<Split, Fuse, Rename, Reorder, Mark, SetPartition, MakeAtomic>(link) ||
           (with_levels && script.gives<ComputeAt, StoreAt, HoistAt, StoreIn, ShapeStorage, ReorderStorage>(link));
}

} // namespace

bool needs_loops(const Script& script, const Link& link) {
    return script.gives<Split, Fuse, Rename, Reorder, Mark, SetPartition, StoreAt, HoistAt, StoreIn, ShapeStorage,
                        ReorderStorage, Async, RingBuffer, Memoize, ComputeWith, PrefetchAhead>(link);
}

void write(Rewrite& rewrite, const StageName& of, const Move::Compute& move) {
    const StageName stage{of.func};
    if (rewrite.pipeline().output_of(rewrite.script().func(stage.func))) {
        throw Rejection({}, "'{}' is an output, which is always at the root", stage.func);
    }
    if (move.level.kind == LoopLevel::Kind::Inline) {
        make_inline(rewrite, stage);
        return;
    }
    if (level_name(rewrite.pipeline(), func_named(rewrite, stage).compute.level) != move.level) {
        set_level<ComputeAt>(rewrite, stage, level_phrase(rewrite, "compute", move.level), &Func::compute);
    }
    if (move.store) {
        write(rewrite, stage, Move::Store{*move.store});
    }
}

void write(Rewrite& rewrite, const StageName& of, const Move::Store& move) {
    const StageName stage{of.func};
    const Move::Level compute = level_name(rewrite.pipeline(), func_named(rewrite, stage).compute.level);
    const bool is_default = move.level.kind == LoopLevel::Kind::Inline || move.level == compute;
    if (is_default) {
        exchange(rewrite, stage, changeable<StoreAt>(rewrite, stage), {});
    }
    const Move::Level now = level_name(rewrite.pipeline(), func_named(rewrite, stage).store.level);
    const Move::Level wanted = is_default ? compute : move.level;
    if (now != wanted && (!is_default || now.kind != LoopLevel::Kind::Inline)) {
        const Phrase phrase = level_phrase(rewrite, "store", wanted);
        if (!put_before_compute(rewrite, stage, phrase)) {
            set_level<StoreAt>(rewrite, stage, phrase, &Func::store);
        }
    }
}

void write(Rewrite& rewrite, const StageName& stage, const Move::Wrap& move) {
    Phrases phrases{{"in"}};
    if (!move.consumer.empty()) {
        const Script& script = rewrite.script();
        const std::string_view maker = maker_of(script, script.func(move.consumer));
        if (is_boundary_condition(maker) && (script.input(stage.func) || maker == "constant_exterior")) {
            throw Rejection({},
                            "in Halide, '{}' reads '{}' only through a hidden Func, so 'in' cannot come between them",
                            move.consumer, stage.func);
        }
        phrases[0].words.push_back({Word::Is::Func, move.consumer});
    }
    if (move.level.kind != LoopLevel::Kind::Inline) {
        phrases.push_back(level_phrase(rewrite, "compute", move.level));
    }
    append(rewrite, {{stage.func}, phrases, true});
}

void write(Rewrite& rewrite, const StageName& stage, const Move::Copy& move) {
    const auto is_placed = [&](const StageName& name) {
        return name.number == 0 && name.specialization.empty() &&
               !rewrite.pipeline().output_of(rewrite.script().func(name.func));
    };
    const bool with_levels = is_placed(stage) && is_placed(move.from);
    const bool needs_root =
        is_placed(stage) && !with_levels && func_named(rewrite, stage).compute.level.kind == LoopLevel::Kind::Inline;
    Links model = rewrite.script().links_of(rewrite.script().stage(move.from));
    std::erase_if(model, [&](const Link* link) { return !is_copied(rewrite.script(), *link, with_levels); });
    Phrases phrases = borrow_links(rewrite.script(), model, stage);
    if (needs_root) {
        phrases.insert(phrases.begin(), {"compute_root"});
    }
    const Links old = own_links(rewrite, stage, [&](const Script& script, const Link& link) {
        return is_copied(script, link, with_levels) && may_change(script, link);
    });
    // The names of the old loops are free for the new ones only once they are gone.
    const bool makes_loops =
        std::ranges::any_of(old, [&](const Link* link) { return rewrite.script().gives<Split, Fuse, Rename>(*link); });
    const bool names_loops = std::ranges::any_of(phrases, [](const Phrase& phrase) {
        return std::ranges::any_of(
            phrase.words, [](const Word& word) { return word.is == Word::Is::NewVar || word.is == Word::Is::NewRVar; });
    });
    exchange(rewrite, stage, old, phrases, !makes_loops || !names_loops);
}

} // namespace lw::edit
