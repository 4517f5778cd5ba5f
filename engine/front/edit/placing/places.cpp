#include "engine/front/edit/placing/places.h"

#include "engine/front/assist/catalogue.h"

#include <cctype>

namespace lw::edit {
namespace {

bool condition_has(const Script& script, int step, std::initializer_list<std::string_view> parts) {
    const auto* choice = script.as<Statement::If>(step);
    const Span whole = script.span(step);
    if (!choice || !whole || choice->then->span.file != whole.file || choice->then->span == whole) {
        return false;
    }
    const Text& text = script.text_at(whole);
    std::string condition(text.slice(whole.begin, text.code_before(choice->then->span.begin)));
    std::ranges::transform(condition, condition.begin(), [](unsigned char c) { return std::tolower(c); });
    return std::ranges::any_of(parts, [&](std::string_view part) { return condition.find(part) != std::string::npos; });
}

bool chooses_target(const Script& script, int step) {
    if (!condition_has(script, step, {"gpu", "vulkan", "cuda", "metal", "opencl"}) || script.defines(step)) {
        return false;
    }
    const Statement& first = *script.as<Statement::If>(step)->then;
    if (script.schedules(step) || first.as<Statement::Block>()->body.empty()) {
        return true;
    }
    const Text& text = script.text_at(first.span);
    for (int token = text.token_starting(first.span.begin); token <= text.token_ending(script.span(step).end);
         token++) {
        const std::string_view word = text.tokens()[token].text;
        if (text.tokens()[token + 1].is("(") &&
            (is_directive_name(word) || word.find("chedul") != std::string_view::npos)) {
            return true;
        }
    }
    return false;
}

bool is_jump(const Statement& statement) {
    return statement.as<Statement::Return>() || statement.as<Statement::Break>() ||
           statement.as<Statement::Continue>() || statement.as<Statement::Goto>();
}

bool ends_by_jump(const Script& script, int step) {
    if (!script.as<Statement::If>(step) && !script.as<Statement::Block>(step)) {
        return is_jump(*script.step(step).statement);
    }
    const std::vector<int> inner = script.children(step);
    return !inner.empty() && ends_by_jump(script, inner.back());
}

/// Follows `else if` to the block that was taken.
TargetBranch taken_branch(const Script& script, int choice) {
    const auto* syntax = script.as<Statement::If>(choice);
    const std::vector<int> run = script.children(choice);
    const Statement* last = run.empty() ? nullptr : script.step(run.back()).statement;
    if (!last || (last != syntax->then && last != syntax->otherwise)) {
        const front::Statements& passed = syntax->then->as<Statement::Block>()->body;
        const bool rest_is_else = !passed.empty() && is_jump(*passed.back());
        return {choice, rest_is_else ? std::optional(script.step(choice).parent) : std::nullopt};
    }
    const std::vector<int> inner = script.children(run.back());
    const bool goes_on = last == syntax->otherwise && !script.is_braced(run.back()) && inner.size() == 1 &&
                         script.as<Statement::If>(inner[0]);
    return goes_on ? taken_branch(script, inner[0]) : TargetBranch{choice, run.back()};
}

/// The schedule may be all in one helper without parameters, or in the branch that an autoscheduler does not take.
int inner_home(const Script& script, int block) {
    std::vector<int> tuning = script.children(block);
    for (const int child : tuning) {
        if (script.owns(script.span(child)) && condition_has(script, child, {"autosched", "auto_sched"}) &&
            !script.defines(child)) {
            const std::optional<int> taken = taken_branch(script, child).block;
            return taken && *taken > child ? inner_home(script, *taken) : block;
        }
    }
    std::erase_if(tuning, [&](int child) { return !tunes(script, child); });
    if (tuning.size() != 1 || script.defines(tuning[0]) || !script.owns(script.span(tuning[0]))) {
        return block;
    }
    const std::vector<int> inner = script.children(tuning[0]);
    const bool is_call =
        script.as<Statement::Evaluate>(tuning[0]) && script.text()[script.span(tuning[0])].ends_with("();");
    const bool enters = is_call && inner.size() == 1 && script.is_block(inner[0]) && !script.is_repeated(inner[0]);
    return enters ? inner_home(script, inner[0]) : block;
}

} // namespace

bool is_directive_name(std::string_view name) {
    const assist::Rows rows = assist::rows_named({"Func", "Stage"}, name);
    return !rows.empty() && assist::is_directive(*rows.front());
}

bool tunes(const Script& script, int step) {
    return std::ranges::any_of(script.links(), [&](const Link& link) {
        return script.holds(step, link.step) && !script.gives<Bound, AlignBounds>(link);
    });
}

std::optional<TargetBranch> last_target_branch(const Script& script) {
    std::optional<TargetBranch> last;
    for (int step = 1; step < script.step_count(); step++) {
        if (script.owns(script.span(step)) && chooses_target(script, step) && !script.is_repeated(step) &&
            !in_target_branch(script, step)) {
            last = taken_branch(script, step);
        }
    }
    return last;
}

bool has_target_branch(const Script& script) {
    for (int step = 1; step < script.step_count(); step++) {
        if (chooses_target(script, step)) {
            return true;
        }
    }
    return false;
}

bool in_target_branch(const Script& script, int step) {
    const int parent = script.step(step).parent;
    return parent > 0 && (chooses_target(script, parent) || in_target_branch(script, parent));
}

bool precedes_target_branch(const Script& script, int step) {
    const std::optional<TargetBranch> branch = last_target_branch(script);
    return branch && step < branch->choice && !in_target_branch(script, step);
}

std::optional<Slot> slot_after(const Script& script, int step) {
    const Step& run = script.step(step);
    if (step == 0 || !run.is_finished() || !script.is_block(run.parent) || !script.owns(script.span(step)) ||
        ends_by_jump(script, step)) {
        return std::nullopt;
    }
    const std::string_view code = script.text()[script.span(step)];
    const bool is_else_if = !script.is_braced(run.parent) && script.as<Statement::If>(step);
    return !is_else_if && (code.ends_with(';') || code.ends_with('}')) ? std::optional(Slot{step}) : std::nullopt;
}

std::optional<Slot> end_slot(const Script& script, int block) {
    if (!script.is_block(block)) {
        return std::nullopt;
    }
    std::vector<int> open = script.children(block);
    std::erase_if(open, [&](int child) { return !slot_after(script, child); });
    const bool is_finished = script.step(block).is_finished();
    if (open.empty()) {
        return is_finished && script.is_braced(block) ? std::optional(Slot{block, true}) : std::nullopt;
    }
    const auto builds = [&](int child) { return script.defines(child) || script.schedules(child); };
    auto last = std::find_if(open.rbegin(), open.rend(), builds);
    if (last == open.rend() || (is_finished && !tunes(script, *last))) {
        return Slot{open.back()};
    }
    const auto declares_var = [&](int child) {
        return script.as<Statement::Variables>(child) && script.text().mentions("Var", script.span(child));
    };
    while (last != open.rbegin() && declares_var(*(last - 1))) {
        --last;
    }
    return Slot{*last};
}

int home_block(const Script& script) {
    if (const std::optional<TargetBranch> branch = last_target_branch(script); branch && branch->block) {
        return inner_home(script, *branch->block);
    }
    if (script.is_block(0)) {
        return inner_home(script, 0);
    }
    std::vector<int> bodies = script.children(0);
    std::erase_if(bodies, [&](int child) { return !script.is_block(child); });
    const auto tuning = std::find_if(bodies.rbegin(), bodies.rend(), [&](int body) { return tunes(script, body); });
    return bodies.empty() ? 0 : inner_home(script, tuning == bodies.rend() ? bodies.back() : *tuning);
}

} // namespace lw::edit
