#include "engine/front/edit/moves/moves.h"
#include "engine/front/edit/spelling/speller.h"

namespace lw::edit {
namespace {

using Names = std::vector<std::string>;

/// Innermost first.
Names loop_names(const Script& script, const StageName& stage) {
    Names names;
    for (const LoopOrder::Loop& loop : script.pipeline().stages[script.stage(stage)].order.loops) {
        names.push_back((*script.pipeline().ir)[loop.var].name);
    }
    return names;
}

/// For each position, that of the loop which is to come there.
std::vector<size_t> permutation(const Script& script, const StageName& stage, const Names& wanted) {
    const Names now = loop_names(script, stage);
    for (const std::string& loop : wanted) {
        script.loop(stage, loop);
        if (std::ranges::count(wanted, loop) > 1 || std::ranges::count(now, loop) > 1) {
            throw Rejection({}, "'{}' stands for two of these loops", loop);
        }
    }
    std::vector<size_t> sources;
    sources.reserve(now.size());
    auto next = wanted.begin();
    for (size_t at = 0; at < now.size(); at++) {
        sources.push_back(std::ranges::count(wanted, now[at]) == 0
                              ? at
                              : static_cast<size_t>(std::ranges::find(now, *next++) - now.begin()));
    }
    return sources;
}

/// The loop that this one was part of when a directive was applied.
VarId ancestor_at(const LoopOrder& order, VarId var, DirectiveId moment) {
    for (auto step = order.steps.rbegin(); step != order.steps.rend() && step->directive > moment; ++step) {
        const auto* split = std::get_if<Split>(&step->action);
        var = split && (split->inner.var == var || split->outer.var == var) ? split->old.var : var;
    }
    return var;
}

/// The arguments with which an earlier `reorder` would give the order, if any can.
Phrase restated(const Script& script, const StageName& stage, const Link& link, const std::vector<size_t>& sources) {
    const LoopOrder& order = script.pipeline().stages[link.stage].order;
    const auto ancestor = [&](size_t at) { return ancestor_at(order, order.loops[at].var, link.directives[0]); };
    std::vector<VarId> listed = loops_in(script, link);
    for (size_t at = 0; at < sources.size(); at++) {
        if (sources[at] != at) {
            listed.push_back(ancestor(at));
        }
    }
    Phrase phrase{"reorder"};
    for (const size_t source : sources) {
        if (const VarId var = ancestor(source); std::erase(listed, var) > 0) {
            phrase.words.push_back(loop_word(stage, (*script.pipeline().ir)[var].name));
        }
    }
    return phrase;
}

/// Gets the order by taking the stage's last `reorder` away, or by giving it other arguments.
bool change_reorder(Rewrite& rewrite, const StageName& stage, const std::vector<size_t>& sources) {
    const Script& script = rewrite.script();
    Links all = script.links_of(script.stage(stage));
    std::erase_if(all, [](const Link* link) { return link->name != "reorder"; });
    if (all.empty() || !may_change(script, *all.back()) || !script.step(all.back()->step).is_finished() ||
        (rewrite.only_this_stage && script.is_repeated(all.back()->step))) {
        return false;
    }
    const Link& link = *all.back();
    const Names now = loop_names(script, stage);
    Names wanted;
    std::ranges::transform(sources, std::back_inserter(wanted), [&](size_t source) { return now[source]; });
    const auto has_order = [&](const Script& after) { return loop_names(after, stage) == wanted; };
    rewrite.may_be_shared |= script.is_repeated(link.step);

    TextEdit removal;
    erase_links(script, {&link}, removal);
    if (rewrite.try_commit(removal, has_order)) {
        return true;
    }
    Speller speller(script, link.step, Speller::Manner::Anyhow);
    const SpeltCalls calls = speller.calls(stage, {restated(script, stage, link, sources)});
    TextEdit change;
    replace_link(script, link, calls, change);
    if (speller.unnamed() || !rewrite.try_commit(change, has_order)) {
        return false;
    }
    rewrite.note(0, stage, calls);
    return true;
}

} // namespace

void write(Rewrite& rewrite, const StageName& stage, const Move::Reorder& move) {
    const std::vector<size_t> sources = permutation(rewrite.script(), stage, move.loops);
    if (std::ranges::is_sorted(sources) || change_reorder(rewrite, stage, sources)) {
        return;
    }
    Phrase phrase{"reorder"};
    for (size_t at = 0; at < sources.size(); at++) {
        if (sources[at] != at) {
            phrase.words.push_back(
                loop_word(stage, spoken_name(rewrite, stage, loop_names(rewrite.script(), stage)[sources[at]])));
        }
    }
    append(rewrite, {stage, {phrase}});
}

} // namespace lw::edit
