#pragma once

#include "engine/target/target.h"
#include "views/common/text/sentence.h"

#include <QString>

namespace lw {

/// What the window says about a target, and what it may ask of the live loop for it.
struct TargetFacts {
    /// As it was given, or what an empty text stands for.
    std::string text;
    /// Absent if the text has a fault.
    std::optional<Target> target;
    /// Whole sentences, or empty where there is nothing in the way.
    QString why_not_run;
    QString why_not_listed;
    /// The GPU API whose branch a file takes, such as "CUDA". Empty if there is none.
    QString api;
    bool on_vulkan = false;

    /// Vulkan runs a schedule that was written for another API.
    bool has_stand_in() const { return on_vulkan && api != "Vulkan"; }
    /// Such as "host · AVX2", "CUDA on Vulkan" or "arm-64-linux · NEON".
    QString summary() const;
};

/// `text` is as in a Request.
TargetFacts facts_of_target(const std::string& text);

} // namespace lw
