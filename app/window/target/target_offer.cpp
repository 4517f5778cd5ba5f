#include "app/window/target/target_offer.h"

#include "engine/target/registry.h"

#include <algorithm>

namespace lw {
namespace {

bool asks_for_a_gpu(const Diagnostic& problem) {
    const auto names_vulkan = [](const auto& part) { return part.message.find("host-vulkan") != std::string::npos; };
    return problem.severity == Severity::Error &&
           (names_vulkan(problem) || std::ranges::any_of(problem.notes, names_vulkan));
}

} // namespace

bool needs_a_gpu(const FailedResult& failure) {
    return failure.phase == FailedResult::Phase::Text && std::ranges::any_of(failure.diagnostics, asks_for_a_gpu);
}

TargetOffer::TargetOffer(LiveLink& link, QObject* parent) : QAction(parent), link_(link) {
    setVisible(false);
    connect(this, &QAction::triggered, this, [this] { emit taken(target_); });
    connect(&link, &LiveLink::lowered, this, &TargetOffer::offer_stand_in);
    connect(&link, &LiveLink::failed, this, [this](const auto& result) { consider(*result); });
}

void TargetOffer::offer_stand_in() {
    const TargetFacts& facts = link_.target();
    setVisible(false);
    if (!facts.api.isEmpty() && !facts.on_vulkan) {
        Target target = *facts.target;
        if (!set_option(target, "run-on", "vulkan")) {
            offer("Run on Vulkan", QString("Keep the %1 schedule, and run it on a Vulkan device").arg(facts.api),
                  target);
        }
    }
}

void TargetOffer::consider(const FailedResult& failure) {
    const TargetFacts& facts = link_.target();
    if (!facts.target) {
        return setVisible(false);
    }
    Target target = *facts.target;
    const auto has_place = [](const Diagnostic& problem) { return static_cast<bool>(problem.span); };
    if (facts.api.isEmpty() && needs_a_gpu(failure) && !set_kind(target, "vulkan")) {
        offer("Switch to Vulkan", "This schedule is for a GPU, and the target has none", target);
    } else if (facts.on_vulkan && failure.phase == FailedResult::Phase::Run &&
               std::ranges::none_of(failure.diagnostics, has_place) && !set_kind(target, "")) {
        // No directive is to blame, so no edit would help: the driver is missing, or the device is lost.
        offer("Back to the CPU", "The Vulkan device could not be used", target);
    } else if (facts.why_not_run.isEmpty()) {
        setVisible(false);
    }
}

void TargetOffer::offer(const QString& text, const QString& reason, const Target& target) {
    target_ = short_string(target);
    setText(text);
    setToolTip(QString("%1 (%2)").arg(reason, shortcut().toString()));
    setVisible(!why_cannot_run(target));
}

} // namespace lw
