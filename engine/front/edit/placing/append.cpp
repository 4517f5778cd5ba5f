// Chooses where new directives go: the first of several places, best first, at which all their names are in scope.

#include "engine/front/edit/placing/places.h"
#include "engine/front/edit/placing/rewrite.h"
#include "engine/front/edit/spelling/speller.h"

namespace lw::edit {
namespace {

using Manner = Speller::Manner;

/// Each makes something reachable, and a directive names only a few things.
constexpr int most_preparations = 8;

/// The end of a chain, or a slot.
struct Spot {
    Slot slot;
    const Link* link = nullptr;
};

bool suits_link(const Link& link, const Phrases& phrases) {
    return link.is_on_func || std::ranges::none_of(phrases, is_for_func, &Phrase::name);
}

bool can_declare_before(const Script& script, int step) {
    return script.is_block(script.step(step).parent);
}

/// Declares the Vars that the new calls of a step's chain need, and commits.
void finish_link_edit(Rewrite& rewrite, const Speller& speller, int step, TextEdit& edit) {
    if (const Lines declarations = speller.declare(edit); !declarations.empty()) {
        insert_before(rewrite.script(), step, declarations, edit);
    }
    rewrite.commit(edit);
}

class Placer {
public:
    Placer(Rewrite& rewrite, const Addition& addition)
        : rewrite_(rewrite), script_(rewrite.script()), addition_(addition),
          stage_(script_.input(addition.stage.func) ? StageId{} : script_.stage(addition.stage)), last_(last_link()),
          defined_(stage_ ? script_.step_of(script_.pipeline().stages[stage_].origin) : 0) {}

    /// Gives false if it has only prepared the text, and must be asked again.
    bool place() {
        if (add_missing_else()) {
            return false;
        }
        const std::vector<Spot> usual = usual_spots();
        if (try_each(usual, Manner::Plain)) {
            return true;
        }
        const std::optional<Unnamed> at_home = unnamed_;
        if (at_home && ((at_home->func && name_func(rewrite_, at_home->func)) ||
                        (keeps_schedule_apart() && make_member(rewrite_, *at_home)))) {
            return false;
        }
        const std::vector<Spot> others = other_spots();
        if (try_each(usual, Manner::Anyhow) || try_each(others, Manner::Plain) || try_each(others, Manner::Anyhow)) {
            return true;
        }
        if ((at_home && make_member(rewrite_, *at_home)) ||
            (unflagged_ && add_flag(rewrite_, *unflagged_, addition_.stage.func))) {
            return false;
        }
        const std::optional<Unnamed> lacking = at_home ? at_home : unnamed_;
        if (!lacking) {
            throw Rejection({}, "the source has no place for a directive of '{}'", to_string(addition_.stage));
        }
        throw Rejection({}, "'{}' has no name where '{}' can be scheduled", lacking->name, to_string(addition_.stage));
    }

private:
    /// The stage's last link, or else the one that made it.
    const Link* last_link() const {
        if (!stage_) {
            return nullptr;
        }
        const Pipeline& pipeline = script_.pipeline();
        if (const Links links = script_.links_of(stage_); !links.empty()) {
            return links.back();
        }
        const Stage& stage = pipeline.stages[stage_];
        if (!stage.general) {
            return script_.link_of(pipeline.funcs[stage.func].made_by);
        }
        const auto& all = pipeline.stages[stage.general].specializations;
        return script_.link_of(std::ranges::find(all, stage_, &Stage::Specialization::stage)->directive);
    }

    /// Whether the last link gives this very stage, so that the chain can go on.
    bool chain_goes_on() const {
        if (!last_ || !last_->is_editable || addition_.makes_func || avoids_chains(script_)) {
            return false;
        }
        if (last_->stage == stage_) {
            return !script_.gives<Specialize, RFactor, Unscheduled>(*last_) && suits_link(*last_, addition_.phrases);
        }
        const bool is_definition = script_.pipeline().stages[stage_].number == 0;
        return script_.as<Statement::Evaluate>(last_->step) && (script_.gives<Specialize>(*last_) || is_definition);
    }

    bool add_missing_else() {
        const std::optional<TargetBranch> branch = last_target_branch(script_);
        if (!branch || branch->block || (last_ && last_->step > branch->choice)) {
            return false;
        }
        const Text& text = script_.text();
        const Span choice = script_.span(branch->choice);
        const std::string line = text.newline() + text.indent_at(choice.begin);
        const bool is_braced = text[choice].ends_with('}');
        TextEdit edit;
        edit.insert(is_braced ? choice.end : text.end_of_remarks(choice.end),
                    fmt::format("{}else {{{}}}", is_braced ? " " : line, line));
        rewrite_.commit(edit);
        return true;
    }

    /// Whether the schedule has a function of its own, with nothing of it beside the algorithm.
    bool keeps_schedule_apart() const {
        const int algorithm = script_.outermost(defined_);
        return script_.is_generator() && algorithm != script_.outermost(home_block(script_)) &&
               !tunes(script_, algorithm);
    }

    bool is_late_enough(Slot slot) const {
        const int latest = std::max(defined_, last_ ? last_->step : 0);
        return latest < (slot.inside ? slot.step : script_.step(slot.step).end);
    }

    void add(std::vector<Spot>& spots, std::optional<Slot> slot) const {
        const auto is_it = [&](const Spot& spot) { return !spot.link && spot.slot == slot; };
        if (slot && is_late_enough(*slot) && std::ranges::none_of(spots, is_it)) {
            spots.push_back({*slot});
        }
    }

    std::vector<Spot> own_spots() const {
        std::vector<Spot> spots;
        if (chain_goes_on()) {
            spots.push_back({{last_->step}, last_});
        }
        if (last_ && last_->stage == stage_ && !addition_.makes_func) {
            add(spots, slot_after(script_, last_->step));
        }
        return spots;
    }

    /// Beside the stage's own directives, beside those of its Func, or at the end of the schedule.
    std::vector<Spot> usual_spots() const {
        std::vector<Spot> spots = own_spots();
        std::erase_if(
            spots, [&](const Spot& spot) { return rewrite_.only_this_stage && script_.is_repeated(spot.slot.step); });
        const Link* neighbour = last_;
        for (const Link& link : script_.links()) {
            const auto& stages = script_.pipeline().stages;
            const bool has_own = last_ && last_->stage == stage_;
            neighbour = !has_own && stage_ && stages[link.stage].func == stages[stage_].func ? &link : neighbour;
        }
        const bool wraps = addition_.makes_func && addition_.declared_as.empty();
        for (int step = neighbour && !wraps ? neighbour->step : 0; step > 0; step = script_.step(step).parent) {
            if (!script_.is_repeated(step)) {
                add(spots, slot_after(script_, step));
            }
        }
        if (last_target_branch(script_) &&
            (!last_ || last_->step < script_.step(last_target_branch(script_)->choice).end)) {
            std::erase_if(spots, [&](const Spot& spot) { return !in_target_branch(script_, spot.slot.step); });
        }
        const std::optional<Slot> home = end_slot(script_, home_block(script_));
        // The home goes last, so that what it lacks is what is reported.
        if (home && is_late_enough(*home)) {
            spots.push_back({*home});
        }
        return spots;
    }

    /// In the blocks round the stage's directives and its definition, those that run once first.
    std::vector<Spot> other_spots() const {
        std::vector<Spot> spots = own_spots();
        for (const int start : {last_ ? last_->step : 0, defined_}) {
            for (int step = start; step > 0; step = script_.step(step).parent) {
                add(spots, end_slot(script_, script_.step(step).parent));
                add(spots, slot_after(script_, step));
            }
        }
        std::ranges::stable_partition(spots, [&](const Spot& spot) { return !script_.is_repeated(spot.slot.step); });
        return spots;
    }

    bool try_each(const std::vector<Spot>& spots, Manner manner) {
        return std::ranges::any_of(spots, [&](const Spot& spot) {
            if (!script_.step(spot.slot.step).is_finished()) {
                return false;
            }
            Speller speller(script_, spot.slot.step, manner);
            const bool is_done = spot.link ? try_link(*spot.link, speller) : try_slot(spot.slot, speller);
            unnamed_ = speller.unnamed() ? speller.unnamed() : unnamed_;
            return is_done;
        });
    }

    bool is_for_gpu() const {
        return std::ranges::any_of(addition_.phrases,
                                   [](const Phrase& phrase) { return phrase.name.starts_with("gpu"); });
    }

    bool try_link(const Link& link, Speller& speller) {
        const SpeltCalls calls = speller.calls(addition_.stage, addition_.phrases);
        if (speller.unnamed() || (rewrite_.only_this_stage && script_.is_repeated(link.step)) ||
            precedes_target_branch(script_, link.step) ||
            (speller.declares() && !can_declare_before(script_, link.step))) {
            return false;
        }
        TextEdit edit;
        extend_chain(script_, link, calls, edit);
        rewrite_.note(link.step, addition_.stage, calls);
        finish_link_edit(rewrite_, speller, link.step, edit);
        return true;
    }

    Lines statements(Slot slot, Speller& speller, const SpeltCalls& calls) const {
        const std::string subject = speller.subject(addition_.stage, calls.front().name);
        if (!addition_.declared_as.empty()) {
            Lines lines{fmt::format("{} {} = {}.{};", script_.sight(slot.step).library_name("Func"),
                                    addition_.declared_as, subject, calls[0].text())};
            std::ranges::copy(chain_statement(script_, slot, addition_.declared_as, {calls.begin() + 1, calls.end()}),
                              std::back_inserter(lines));
            return lines;
        }
        if (addition_.makes_func || !avoids_chains(script_)) {
            return chain_statement(script_, slot, subject, calls);
        }
        Lines lines;
        for (const SpeltCall& call : calls) {
            lines.push_back(fmt::format("{}.{};", speller.subject(addition_.stage, call.name), call.text()));
        }
        return lines;
    }

    /// What must hold for statements in a slot to serve this target, or this stage, alone. Absent if it cannot be said.
    std::optional<std::string> guard(Slot slot, const Speller& speller) {
        std::string condition;
        if (rewrite_.only_this_stage && script_.is_repeated(slot.step)) {
            condition = condition_for(script_, slot.step);
            if (condition.empty()) {
                unflagged_ = unflagged_.value_or(slot.step);
                return std::nullopt;
            }
        }
        const std::optional<TargetBranch> branch = last_target_branch(script_);
        const bool serves_all =
            branch && !in_target_branch(script_, slot.step) && (slot.step < branch->choice || is_for_gpu());
        if (const std::optional<std::string> target = serves_all ? speller.target() : std::nullopt) {
            condition += fmt::format("{}{}{}.has_gpu_feature()", condition.empty() ? "" : " && ",
                                     script_.request().target.has_gpu_feature() ? "" : "!", *target);
        } else if (serves_all && is_for_gpu()) {
            return std::nullopt;
        }
        return condition;
    }

    bool try_slot(Slot slot, Speller& speller) {
        const SpeltCalls calls = speller.calls(addition_.stage, addition_.phrases);
        const Lines body = statements(slot, speller, calls);
        const std::optional<std::string> condition = speller.unnamed() ? std::nullopt : guard(slot, speller);
        if (!condition) {
            return false;
        }
        TextEdit edit;
        Lines lines = speller.declare(edit);
        std::ranges::copy(condition->empty() ? body : braced(script_.text(), fmt::format("if ({})", *condition), body),
                          std::back_inserter(lines));
        insert_at(script_, slot, lines, edit);
        rewrite_.note(rewrite_.only_this_stage ? 0 : slot.step, addition_.stage, calls);
        rewrite_.commit(edit);
        return true;
    }

    Rewrite& rewrite_;
    const Script& script_;
    const Addition& addition_;
    /// Absent for an input.
    StageId stage_;
    const Link* last_;
    /// The step of its definition.
    int defined_;
    std::optional<Unnamed> unnamed_;
    /// A step that would have served, if this run of it could be told from the others.
    std::optional<int> unflagged_;
};

} // namespace

bool exchange_in_place(Rewrite& rewrite, const StageName& stage, Links old, const Phrases& phrases) {
    const Script& script = rewrite.script();
    const Link& last = *old.back();
    if (!script.step(last.step).is_finished() || !suits_link(last, phrases)) {
        return false;
    }
    Speller speller(script, last.step);
    const SpeltCalls calls = speller.calls(stage, phrases);
    if (speller.unnamed() || (speller.declares() && !can_declare_before(script, last.step))) {
        return false;
    }
    TextEdit edit;
    old.pop_back();
    erase_links(script, old, edit);
    replace_link(script, last, calls, edit);
    rewrite.note(last.step, stage, calls);
    finish_link_edit(rewrite, speller, last.step, edit);
    return true;
}

bool may_change(const Script& script, const Link& link) {
    return link.is_editable && !precedes_target_branch(script, link.step);
}

void append(Rewrite& rewrite, const Addition& addition) {
    if (!rewrite.script().input(addition.stage.func)) {
        const Links idle = own_links(rewrite, addition.stage, [](const Script& script, const Link& link) {
            return script.gives<Unscheduled>(link) && may_change(script, link);
        });
        if (!idle.empty()) {
            exchange(rewrite, addition.stage, idle, addition.makes_func ? Phrases{} : addition.phrases);
        }
        if (!idle.empty() && !addition.makes_func) {
            return;
        }
    }
    for (int round = 0; round < most_preparations; round++) {
        if (Placer(rewrite, addition).place()) {
            return;
        }
    }
    throw Rejection({}, "'{}' cannot be reached from where the schedule is", to_string(addition.stage));
}

void exchange(Rewrite& rewrite, const StageName& stage, const Links& old, const Phrases& phrases, bool may_stay) {
    for (const Link* link : old) {
        rewrite.note(link->step, stage);
    }
    if (may_stay && !old.empty() && !phrases.empty() && exchange_in_place(rewrite, stage, old, phrases)) {
        return;
    }
    const auto is_repeated = [&](const Link* link) { return rewrite.script().is_repeated(link->step); };
    if (!phrases.empty() && std::ranges::any_of(old, is_repeated)) {
        throw Rejection({}, "'{}' shares this directive with other stages, for which it cannot be changed so",
                        to_string(stage));
    }
    TextEdit edit;
    erase_links(rewrite.script(), old, edit);
    rewrite.commit(edit);
    if (!phrases.empty()) {
        append(rewrite, {stage, phrases});
    }
}

} // namespace lw::edit
