#include "app/window/sources/joint_steps.h"

#include "app/window/sources/source_tabs.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace lw {
namespace {

constexpr size_t most_joint_steps = 50;

} // namespace

JointSteps::JointSteps(SourceTabs& tabs) : tabs_(tabs) {
    tabs.for_all(this,
                 [this](CodeEdit& code) { connect(&code, &CodeEdit::edited, this, [this, &code] { follow(code); }); });
}

void JointSteps::apply(const std::vector<std::pair<CodeEdit*, QString>>& texts, Companion companion) {
    const QScopedValueRollback busy(is_busy_, true);
    Step step{.companion = std::move(companion)};
    for (const auto& [code, text] : texts) {
        if (code->text() != text) {
            step.parts.push_back({code, code->text(), text, code->document()->availableUndoSteps()});
        }
    }
    if (step.parts.empty()) {
        return;
    }
    if (std::ranges::count(step.parts, &tabs_.front().code(), [](const Part& part) { return part.code.data(); }) == 0) {
        tabs_.bring_forward(*step.parts.front().code);
    }
    for (Part& part : step.parts) {
        part.code->apply_text(part.after);
        part.depth_after = part.code->document()->availableUndoSteps();
    }
    steps_.push_front(std::move(step));
    steps_.resize(std::min(steps_.size(), most_joint_steps));
}

void JointSteps::follow(const CodeEdit& code) {
    if (is_busy_) {
        return;
    }
    const QScopedValueRollback busy(is_busy_, true);
    const auto stands = [](const Part& part, bool undone) {
        return part.code && part.code->text() == (undone ? part.before : part.after) &&
               part.code->document()->availableUndoSteps() == (undone ? part.depth_before : part.depth_after);
    };
    for (Step& step : steps_) {
        const bool undone = !step.is_undone;
        if (std::ranges::none_of(step.parts,
                                 [&](const Part& part) { return part.code == &code && stands(part, undone); })) {
            continue;
        }
        // A file that has been edited since is left as it is.
        for (const Part& part : step.parts) {
            if (stands(part, !undone)) {
                undone ? part.code->document()->undo() : part.code->document()->redo();
            }
        }
        step.is_undone = undone;
        step.companion(undone);
        return;
    }
}

} // namespace lw
