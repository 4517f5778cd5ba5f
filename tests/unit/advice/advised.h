#pragma once

#include "engine/live/advice/advise.h"

namespace lw {

/// Advice does not depend on the machine's processor or its number of cores, as these fix both.
constexpr std::string_view cpu_target = "x86-64-linux-avx2-fma";
constexpr std::string_view gpu_target = "x86-64-linux-avx2-fma-vulkan";
constexpr int advised_threads = 8;

/// A text, lowered and advised on.
class Advised {
public:
    explicit Advised(Request request);
    Advised(std::string text, std::string_view target)
        : Advised({.text = std::move(text), .target = std::string(target)}) {}

    const std::string& text() const { return request_.text; }
    const LoweredResult& lowered() const { return *lowered_; }
    const std::vector<Advice>& all() const { return advice_; }
    /// The first of its kind, or null.
    const Advice* find(AdviceKind kind) const;
    std::string words_at(Span span) const { return text().substr(span.begin, span.end - span.begin); }
    /// As `show` prints it.
    std::string printed() const;
    /// The model's estimate of a run.
    double cycles() const;

    Advised fixed(const Advice& advice) const;
    /// Applies the first fix until there is none. Throws if that does not end.
    Advised followed() const;

private:
    Request request_;
    std::shared_ptr<const LoweredResult> lowered_;
    std::vector<Advice> advice_;
};

/// A workload with an empty `schedule()`.
std::string unscheduled_workload(const std::string& name);

} // namespace lw
