// The moves that work on one call as it is written.

#include "engine/front/edit/moves/moves.h"
#include "engine/front/edit/placing/places.h"
#include "engine/front/edit/spelling/borrow.h"
#include "engine/front/edit/spelling/factor.h"
#include "engine/front/edit/switched_off.h"

#include <set>

namespace lw::edit {
namespace {

/// The link of the split that made a loop. It may be the general stage's, for a specialization.
const Link& splitting(Rewrite& rewrite, const StageName& stage, const std::string& loop) {
    const auto behind = [&](const Script& script) {
        return split_behind(script.pipeline(), script.stage(stage), loop);
    };
    const Link* link = rewrite.script().link_of(behind(rewrite.script()));
    if (!link) {
        throw Rejection({}, "no split made the loop '{}' of '{}'", loop, to_string(stage));
    }
    if (!link->is_editable) {
        throw Rejection({},
                        "the '{}' that made '{}' is written by a macro, or in another file than the rest of this move",
                        link->name, loop);
    }
    return *own_links(rewrite, stage_name(rewrite.pipeline(), link->stage),
                      [&](const Script& script, const Link& other) { return &other == script.link_of(behind(script)); })
                .front();
}

/// Commits an edit of a link's arguments, and notes how the link then reads.
void commit_within(Rewrite& rewrite, const StageName& stage, const Link& link, const TextEdit& edit) {
    const std::string after = edited(rewrite.script().text().all(), edit);
    const uint32_t first = offset_after(edit, link.arguments.front().span.begin);
    const uint32_t close = offset_after(edit, link.span.end - 1);
    rewrite.note(link.step, stage, {{std::string(link.name), {after.substr(first, close - first)}}});
    rewrite.commit(edit);
}

/// A link, and those of its stage that would be illegal without it.
Links with_dependants(const Script& script, const Link& link) {
    const Links all = script.links_of(link.stage);
    const Func& func = script.pipeline().funcs[script.pipeline().stages[link.stage].func];
    const auto places = [&](const Link* other) { return script.gives<ComputeAt>(*other); };
    const bool inlines = places(&link) && std::ranges::count_if(all, places) == 1 && func.stages.size() == 1 &&
                         !script.pipeline().output_of(script.pipeline().stages[link.stage].func);
    std::set<VarId> lost;
    Links found;
    const auto take = [&](const Link& taken) {
        found.push_back(&taken);
        for (const DirectiveId id : taken.directives) {
            const Directive& directive = script.pipeline().directives[id];
            if (const auto* split = std::get_if<Split>(&directive.action)) {
                lost.insert({split->inner.var == split->old.var ? VarId{} : split->inner.var,
                             split->outer.var == split->old.var ? VarId{} : split->outer.var});
            } else if (is_one_of<Fuse, Rename>(directive)) {
                lost.insert(loops_in(script, taken).back());
            }
        }
    };
    take(link);
    for (const Link* other : all) {
        const bool names_lost = other > &link && std::ranges::any_of(loops_in(script, *other),
                                                                     [&](VarId var) { return lost.contains(var); });
        if (other != &link && other->is_editable && (names_lost || (inlines && needs_loops(script, *other)))) {
            take(*other);
        }
    }
    return found;
}

/// The call at a span of the first text, with its dependants.
Links links_at(Rewrite& rewrite, const StageName& stage, Span call) {
    const Script& script = rewrite.script();
    call = {call.file, offset_after(rewrite.edit(), call.begin), 0};
    const Link* found = nullptr;
    for (const Link& link : script.links()) {
        const bool is_there = link.span.file == call.file && link.span.begin == call.begin;
        found = is_there && (!found || stage_name(script.pipeline(), link.stage) == stage) ? &link : found;
    }
    if (!found || !found->is_editable) {
        throw Rejection({}, "{}",
                        found ? "this directive is written by a macro, or in another file than the rest of this move"
                              : "there is no directive there");
    }
    Links gone = with_dependants(script, *found);
    const Links all = script.links_of(found->stage);
    if (!rewrite.only_this_stage || std::ranges::count(all, found) == 0) {
        return gone;
    }
    // A stage's links keep their order when they are made its own.
    return own_links(rewrite, stage_name(script.pipeline(), found->stage), [&](const Script& now, const Link& link) {
        const Links current = now.links_of(link.stage);
        const auto position = static_cast<size_t>(std::ranges::find(current, &link) - current.begin());
        return position < all.size() && std::ranges::count(gone, all[position]) > 0;
    });
}

Word argument_word(Rewrite& rewrite, const StageName& stage, const std::string& text) {
    const Pipeline& pipeline = rewrite.pipeline();
    if (var_named(pipeline, rewrite.script().stage(stage), text)) {
        return loop_word(stage, spoken_name(rewrite, stage, text));
    }
    if (find_stage(pipeline, {text})) {
        return {Word::Is::Func, text};
    }
    const bool is_library =
        text.starts_with("TailStrategy::") || text.starts_with("MemoryType::") || text.starts_with("Partition::");
    return {is_library ? Word::Is::Library : Word::Is::Code, text};
}

} // namespace

void write(Rewrite& rewrite, const StageName& stage, const Move::SetFactor& move) {
    const Link& link = splitting(rewrite, stage, move.loop);
    const Script& script = rewrite.script();
    const std::optional<WrittenFactor> factor = written_factor(
        script.text(), script.pipeline(), split_behind(script.pipeline(), script.stage(stage), move.loop));
    if (!factor) {
        throw Rejection({}, "the factor of '{}' is not known before the pipeline runs", move.loop);
    }
    if (move.value < 1 || move.value > std::numeric_limits<int32_t>::max()) {
        throw Rejection({}, "a factor must be a positive int32, but this is {}", move.value);
    }
    TextEdit edit;
    if (factor->number && factor->symbol && !rewrite.only_this_stage) {
        edit.replace(factor->number.begin, factor->number.end, std::to_string(move.value));
        rewrite.may_be_shared = true;
    } else {
        edit.replace(factor->span.begin, factor->span.end, scaled(script.text(), *factor, move.value));
    }
    commit_within(rewrite, stage, link, edit);
}

void write(Rewrite& rewrite, const StageName& stage, const Move::SetTail& move) {
    const Link& link = splitting(rewrite, stage, move.loop);
    const Script& script = rewrite.script();
    if (!script.step(link.step).is_finished()) {
        throw Rejection({}, "this '{}' is part of the statement that runs the pipeline", link.name);
    }
    const std::string name =
        fmt::format("{}::{}", script.sight(link.step).library_name("TailStrategy"), to_string(move.tail));
    const auto tail = std::ranges::find(link.arguments, front::Kind::Enum, &Link::Argument::kind);
    TextEdit edit;
    if (tail == link.arguments.end()) {
        edit.insert(link.arguments.back().span.end, move.tail == Tail::Auto ? "" : fmt::format(", {}", name));
    } else if (move.tail == Tail::Auto && tail + 1 == link.arguments.end()) {
        erase_argument(script.text(), script.text().arguments(link.span), link.arguments.size() - 1, edit);
    } else {
        edit.replace(tail->span.begin, tail->span.end, name);
    }
    commit_within(rewrite, stage, link, edit);
}

void write(Rewrite& rewrite, const StageName& of, const Move::Call& move) {
    const StageName stage = is_for_func(move.name) ? StageName{of.func} : of;
    if (!is_directive_name(move.name)) {
        throw Rejection({}, "'{}' is no directive", move.name);
    }
    if (move.name.starts_with("gpu")) {
        open_gpu_branch(rewrite, stage, false);
    }
    Phrase phrase{move.name};
    for (size_t i = 0; i < move.arguments.size(); i++) {
        const bool is_level = i == 1 && phrase.words[0].is == Word::Is::Func && move.name != "prefetch";
        phrase.words.push_back(
            is_level ? level_words(rewrite.script(), {LoopLevel::Kind::Loop, move.arguments[0], move.arguments[1]})[1]
                     : argument_word(rewrite, stage, move.arguments[i]));
    }
    const bool is_per_loop =
        !phrase.words.empty() && phrase.words[0].is == Word::Is::Loop && move.name != "reorder_storage";
    const Links old = own_links(rewrite, stage, [&](const Script& script, const Link& link) {
        const bool is_alike =
            link.name == move.name || (link.name.starts_with("hoist") && move.name.starts_with("hoist"));
        if (!is_alike || !may_change(script, link) ||
            script.gives<Split, Fuse, Reorder, Specialize, PrefetchAhead>(link)) {
            return false;
        }
        return !is_per_loop ||
               VarId{link.arguments.front().index} == var_named(script.pipeline(), link.stage, phrase.words[0].text);
    });
    exchange(rewrite, stage, old, {phrase});
}

void write(Rewrite& rewrite, const StageName& stage, const Move::SwitchOff& move) {
    const Links links = links_at(rewrite, stage, move.call);
    TextEdit edit;
    comment_out(rewrite.script(), links, edit);
    for (const Link* link : links) {
        rewrite.note(link->step, stage);
    }
    rewrite.commit(edit);
}

void write(Rewrite& rewrite, const StageName&, const Move::SwitchOn& move) {
    const uint32_t begin = offset_after(rewrite.edit(), move.comment.begin);
    const TextEdit edit = switch_on(rewrite.script().text().all(),
                                    {move.comment.file, begin, begin + move.comment.end - move.comment.begin});
    if (edit.empty()) {
        throw Rejection({}, "no directive is switched off there");
    }
    rewrite.commit(edit);
}

void write(Rewrite& rewrite, const StageName& stage, const Move::Remove& move) {
    exchange(rewrite, stage, links_at(rewrite, stage, move.call), {});
}

} // namespace lw::edit
