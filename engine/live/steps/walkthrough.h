#pragma once

#include "engine/live/playback/playback.h"
#include "engine/live/steps/step_scene.h"

namespace lw {

/// The steps of a text's schedule. Each has a version: the real pipeline with only the calls so far, lowered and traced
/// at one size and with the same factors. Versions are made when they are first asked for, and the latest are kept.
/// Any thread but the window's may make one or ask it for versions and scenes, all of which throw Cancelled.
class Walkthrough {
public:
    struct Version {
        /// A call that is illegal without some later one.
        struct Held {
            int step = 0;
            /// The compiler's message.
            std::string reason;
        };

        /// It has no replay if this version cannot be played.
        std::shared_ptr<const Playback> playback;
        std::vector<Held> held;
    };

    /// Whether some factors are too large to be seen, and whether they have been scaled down.
    enum class Scaling : uint8_t { None, Offered, Scaled };

    /// Of the options, `amend` does not count. Factors are scaled anyway if nothing can be played otherwise.
    Walkthrough(const Request& request, const PlaybackOptions& options, const std::stop_token& stop = {});
    Walkthrough(const Walkthrough&) = delete;
    Walkthrough& operator=(const Walkthrough&) = delete;
    ~Walkthrough();

    /// Why there are no steps, as a sentence. Empty if there are.
    const std::string& problem() const;
    /// It is the text that is broken, and not just its schedule.
    bool is_broken() const;
    const std::vector<ScheduleStep>& steps() const;
    /// What their spans point into.
    const Sources& sources() const;
    Scaling scaling() const;

    /// That of an illegal step is the one before.
    Version version(int step, const std::stop_token& stop = {}) const;
    StepScene scene(int step, const std::stop_token& stop = {}) const;

private:
    class Maker;

    std::unique_ptr<Maker> maker_;
};

/// Whether one of the compiler's messages refuses a schedule for the sake of a dependence, which its step then shows.
bool explains_refusal(std::string_view message);

/// The step among `now` that stands for `was[step]` after an edit, or the nearest that is left.
int matching_step(const std::vector<ScheduleStep>& was, int step, const std::vector<ScheduleStep>& now);

} // namespace lw
