#include "tests/unit/advice/advised.h"

#include "engine/live/advice/version.h"
#include "tests/unit/live/recorder.h"

#include <algorithm>

namespace lw {

Advised::Advised(Request request) : request_(std::move(request)) {
    request_.goal = Goal::Lower;
    Recorder recorder({.time_limit = std::chrono::minutes(5), .list_lowered = false});
    recorder.submit(request_);
    lowered_ = recorder.await<LoweredResult>();
    advice_ = advise(*lowered_, {.threads = advised_threads});
}

const Advice* Advised::find(AdviceKind kind) const {
    const auto found = std::ranges::find(advice_, kind, &Advice::kind);
    return found == advice_.end() ? nullptr : &*found;
}

std::string Advised::printed() const {
    std::string all;
    for (const Advice& advice : advice_) {
        all += render(advice, *lowered_->sources);
    }
    return all;
}

double Advised::cycles() const {
    return advising::Version(*lowered_, nullptr, {.threads = advised_threads}).situation().cycles;
}

Advised Advised::fixed(const Advice& advice) const {
    Request next = request_;
    next.text = edited(text(), advice.fix.value().edit);
    return Advised(std::move(next));
}

Advised Advised::followed() const {
    constexpr int most_steps = 30;
    Advised now = *this;
    for (int step = 0; step < most_steps; step++) {
        const auto first = std::ranges::find_if(now.all(), [](const Advice& advice) { return advice.fix.has_value(); });
        if (first == now.all().end()) {
            return now;
        }
        now = now.fixed(*first);
    }
    throw std::runtime_error("the advice does not end:\n" + now.printed());
}

std::string unscheduled_workload(const std::string& name) {
    constexpr std::string_view opening = "    void schedule() {\n";
    std::string text = workload_text(name);
    const size_t begin = text.find(opening) + opening.size();
    return text.erase(begin, text.find("\n    }\n", begin) + 1 - begin);
}

} // namespace lw
