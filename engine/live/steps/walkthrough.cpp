#include "engine/live/steps/walkthrough.h"

#include "engine/base/cancel.h"
#include "engine/live/preparation.h"
#include "engine/live/steps/plan/partial.h"
#include "engine/live/steps/scene/frames.h"
#include "engine/live/steps/scene/refusal.h"
#include "engine/live/steps/story/story.h"

#include <cctype>
#include <list>
#include <mutex>

namespace lw {
namespace {

using walk::Partial;
using walk::ScheduleCall;

constexpr size_t most_kept_events = 3'000'000;
constexpr size_t most_kept_versions = 24;

std::vector<Diagnostic> errors_among(std::vector<Diagnostic> all) {
    std::erase_if(all, [](const Diagnostic& one) { return one.severity != Severity::Error; });
    return all;
}

/// The numbers in a message may depend on the rest of the schedule.
bool is_same_error(const Diagnostic& a, const Diagnostic& b) {
    const auto words = [](std::string message) {
        std::erase_if(message, [](unsigned char c) { return std::isdigit(c) != 0; });
        return message;
    };
    return a.span == b.span && words(a.message) == words(b.message);
}

} // namespace

class Walkthrough::Maker {
public:
    Maker(Request request, PlaybackOptions options, const std::stop_token& stop)
        : request_(std::move(request)), options_(std::move(options)), survey(walk::survey_schedule(request_, stop)) {
        options_.amend = {};
        if (!survey.bare->front.pipeline) {
            const Diagnostics& found = (survey.whole->front.pipeline ? survey.bare : survey.whole)->front.diagnostics;
            problem = fmt::format("The text has an error: {}.", errors_among(found.all()).front().message);
            return;
        }
        std::vector<Diagnostic> errors = errors_among(survey.whole->front.diagnostics.all());
        if (errors.empty()) {
            errors = play_whole(stop);
        }
        if (problem.empty()) {
            choose_start(stop);
        }
        if (problem.empty() && !errors.empty()) {
            stop_at_refusal(errors, stop);
        }
        if (problem.empty()) {
            list_steps();
        }
    }

    Version version(int step, const std::stop_token& stop) {
        if (steps[step].is_illegal) {
            step--;
        }
        if (whole_ && step == std::ssize(survey.calls)) {
            return {whole_};
        }
        if (const std::optional<Version> kept = recall(step)) {
            return *kept;
        }
        Version made = make_version(step, stop);
        remember(step, made);
        return made;
    }

    StepScene scene(int step, const std::stop_token& stop) {
        const Version after = version(step, stop);
        if (step == 0) {
            StepScene scene = walk::opening_scene(*after.playback);
            scene.story = walk::opening_story(*after.playback, !start_.rooted.empty(), !start_.kept.empty());
            return scene;
        }
        const ScheduleCall& call = survey.calls[step - 1];
        StepScene scene;
        if (steps[step].is_illegal) {
            scene = walk::refused_scene(*refusal_, *after.playback);
        } else {
            const Version before = version(step - 1, stop);
            scene = walk::scene_of_call(call, *before.playback, *after.playback);
            scene.story = tell(step, before, after);
        }
        if (!call.follows.empty()) {
            scene.story.notes.push_back(
                fmt::format("It is written before `{}`, but can take effect only after it.", call.follows));
        }
        return scene;
    }

private:
    Playback play(const Partial& partial, const std::stop_token& stop) const {
        PlaybackOptions options = options_;
        options.amend = partial.filter();
        options.scales_factors &= !partial.factors;
        Playback played = make_playback(request_, options, stop);
        if (!played.replay && !played.smaller_size.empty()) {
            options.size = played.smaller_size;
            played = make_playback(request_, options, stop);
            played.notice = "This version does too much to be played at the size of the others.";
        }
        return played;
    }

    /// All other versions take its size and factors.
    void take_measure_of(const Playback& playback) {
        options_.size = playback.size;
        start_.factors = playback.lowered->pipeline;
        scaling = !playback.scaled.empty()  ? Scaling::Scaled
                  : playback.offers_scaling ? Scaling::Offered
                                            : Scaling::None;
        const std::scoped_lock lock(mutex_);
        kept_.clear();
    }

    /// Gives the errors of a check that fails as it runs.
    std::vector<Diagnostic> play_whole(const std::stop_token& stop) {
        Playback played = make_playback(request_, options_, stop);
        const auto is_blamed = [&](const Diagnostic& error) { return blamed_by(error) != nullptr; };
        if (!played.replay && played.offers_scaling && !options_.scales_factors) {
            PlaybackOptions smaller = options_;
            smaller.scales_factors = true;
            Playback scaled = make_playback(request_, smaller, stop);
            if (scaled.replay && std::ranges::none_of(errors_among(played.diagnostics), is_blamed)) {
                played = std::move(scaled);
            }
        }
        if (played.replay) {
            whole_ = std::make_shared<const Playback>(std::move(played));
            take_measure_of(*whole_);
            return {};
        }
        std::vector<Diagnostic> errors = errors_among(played.diagnostics);
        if (std::ranges::none_of(errors, is_blamed)) {
            problem = played.problem;
        }
        return errors;
    }

    const ScheduleCall* blamed_by(const Diagnostic& error) const {
        const auto found = std::ranges::find_if(survey.calls, [&](const auto& call) { return call.holds(error.span); });
        return found == survey.calls.end() ? nullptr : &*found;
    }

    std::set<OriginId> first_placements() const {
        std::set<OriginId> origins;
        std::set<FuncId> placed;
        for (const ScheduleCall& call : survey.calls) {
            const ComputeAt* at = call.first<ComputeAt>();
            const Pipeline& bare = survey.bare->pipeline();
            if (at && at->level.kind != LoopLevel::Kind::Inline && !bare.funcs[call.func].stages.empty() &&
                !bare.output_of(call.func) && placed.insert(call.func).second) {
                origins.insert(call.origin);
            }
        }
        return origins;
    }

    /// With no schedule at all a pipeline may be too large to lower or to play, or have a region without bounds.
    void choose_start(const std::stop_token& stop) {
        std::set<OriginId> bounds;
        for (const ScheduleCall& call : survey.calls) {
            if (call.has<Bound>() && !survey.bare->pipeline().funcs[call.func].stages.empty()) {
                bounds.insert(call.origin);
            }
        }
        const std::set<OriginId> roots = first_placements();
        std::vector<Partial> starts{{}, {.rooted = roots}, {.kept = bounds}, {.kept = bounds, .rooted = roots}};
        if (!roots.empty() && walk::is_too_deep_to_inline(survey.bare->pipeline())) {
            std::erase_if(starts, [](const Partial& start) { return start.rooted.empty(); });
        }
        for (Partial& start : starts) {
            start.factors = start_.factors;
            PlaybackOptions options = options_;
            options.amend = start.filter();
            options.scales_factors = false;
            const auto played = std::make_shared<const Playback>(make_playback(request_, options, stop));
            problem = played->problem;
            if (played->replay) {
                start_ = std::move(start);
                remember(0, {played});
                walk::order_calls(survey, !start_.rooted.empty());
                return;
            }
        }
    }

    Partial up_to(int step) const {
        Partial partial = start_;
        for (const ScheduleCall& call : std::span(survey.calls).first(step)) {
            partial.kept.insert(call.origin);
        }
        return partial;
    }

    std::vector<Diagnostic> errors_of(const Partial& partial, const std::stop_token& stop) const {
        if (survey.whole->lowered) {
            return errors_among(play(partial, stop).diagnostics);
        }
        Recipe recipe;
        const std::shared_ptr<Program> program = read_request(request_, recipe, stop, partial.filter());
        if (program->front.pipeline) {
            lower_program(*program, stop);
        }
        return errors_among(program->front.diagnostics.all());
    }

    /// The illegal step is the first with which one of the text's errors appears. An error may blame an earlier call,
    /// as when a loop inside a store level is made parallel.
    void stop_at_refusal(const std::vector<Diagnostic>& errors, const std::stop_token& stop) {
        std::vector<ScheduleCall>& calls = survey.calls;
        bool is_blamed = false;
        for (int step = 1; step <= std::ssize(calls); step++) {
            const auto blames = [&](const Diagnostic& error) { return calls[step - 1].holds(error.span); };
            is_blamed = is_blamed || std::ranges::any_of(errors, blames);
            if (!is_blamed && step < std::ssize(calls)) {
                continue;
            }
            const std::vector<Diagnostic> found = errors_of(up_to(step), stop);
            const auto error = std::ranges::find_first_of(found, errors, is_same_error);
            if (error != found.end()) {
                calls.resize(step);
                stage_refusal(*error, stop);
                return;
            }
        }
        problem = fmt::format("The text has an error: {}.", errors.front().message);
    }

    void stage_refusal(const Diagnostic& error, const std::stop_token& stop) {
        const int step = static_cast<int>(survey.calls.size());
        refusal_ = walk::classify_refusal(survey.calls, error);
        for (const Partial& staging : walk::stagings_of(*refusal_, up_to(step))) {
            const auto played = std::make_shared<const Playback>(make_legal(staging, step, stop).first);
            if (played->replay) {
                refusal_->staged = played;
                take_measure_of(*played);
                return;
            }
        }
    }

    /// Holds back the calls that the compiler blames, or else the latest, until it has nothing against the rest.
    std::pair<Playback, std::vector<Version::Held>> make_legal(Partial partial, int step,
                                                               const std::stop_token& stop) const {
        std::vector<Version::Held> held;
        while (true) {
            throw_if_stopped(stop);
            Playback played = play(partial, stop);
            const std::vector<Diagnostic> errors = errors_among(played.diagnostics);
            if (played.replay || (played.lowered && errors.empty())) {
                return {std::move(played), std::move(held)};
            }
            const int culprit = culprit_in(partial, step, errors);
            if (culprit == 0 || survey.calls[culprit - 1].origin == partial.begun) {
                return {std::move(played), std::move(held)};
            }
            partial.kept.erase(survey.calls[culprit - 1].origin);
            held.push_back({culprit, errors.empty() ? played.problem : errors.front().message});
        }
    }

    /// 0 if no call is left.
    int culprit_in(const Partial& partial, int step, const std::vector<Diagnostic>& errors) const {
        int latest = 0;
        for (; step > 0; step--) {
            const ScheduleCall& call = survey.calls[step - 1];
            if (!partial.kept.contains(call.origin) || start_.kept.contains(call.origin)) {
                continue;
            }
            if (!errors.empty() && call.holds(errors.front().span)) {
                return step;
            }
            latest = std::max(latest, step);
        }
        return latest;
    }

    Version make_version(int step, const std::stop_token& stop) const {
        auto [played, held] = make_legal(up_to(step), step, stop);
        return {std::make_shared<const Playback>(std::move(played)), std::move(held)};
    }

    StepStory tell(int step, const Version& before, const Version& after) const {
        const auto held_in = [](const Version& version, int call) {
            return std::ranges::find(version.held, call, &Version::Held::step) != version.held.end();
        };
        const auto name = [&](int call) { return steps[call].stage + "." + steps[call].name; };
        StepStory story = walk::story_of_call(survey.calls[step - 1], *before.playback, *after.playback);
        for (const Version::Held& held : after.held) {
            if (held.step == step) {
                story.sentence = "This call cannot take effect yet, so it is held back until a later one allows it.";
                story.notes.push_back(fmt::format("On its own, {}.", held.reason));
            } else if (!held_in(before, held.step)) {
                story.notes.push_back(fmt::format("`{}` is set aside for now: {}.", name(held.step), held.reason));
            }
        }
        for (const Version::Held& held : before.held) {
            if (!held_in(after, held.step)) {
                story.notes.push_back(fmt::format("`{}`, which was held back, takes effect too.", name(held.step)));
            }
        }
        if (after.playback->replay && after.playback->size != options_.size && !after.playback->notice.empty()) {
            story.notes.push_back(after.playback->notice);
        }
        return story;
    }

    void list_steps() {
        steps.emplace_back();
        for (const ScheduleCall& call : survey.calls) {
            steps.push_back({call.func, survey.stage_of(call), survey.name_of(call), survey.text_of(call), call.span});
        }
        steps.back().is_illegal = refusal_.has_value();
    }

    std::optional<Version> recall(int step) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(kept_, step, &std::pair<int, Version>::first);
        if (found == kept_.end()) {
            return std::nullopt;
        }
        kept_.splice(kept_.begin(), kept_, found);
        return found->second;
    }

    void remember(int step, const Version& version) {
        const std::scoped_lock lock(mutex_);
        kept_.emplace_front(step, version);
        size_t events = 0;
        size_t count = 0;
        kept_.remove_if([&](const auto& entry) {
            const std::shared_ptr<const Replay>& replay = entry.second.playback->replay;
            events += replay ? replay->trace().events.size() : 0;
            count++;
            return count > most_kept_versions || (count > 2 && events > most_kept_events);
        });
    }

    Request request_;
    PlaybackOptions options_;
    Partial start_;
    /// Null if the schedule is illegal.
    std::shared_ptr<const Playback> whole_;
    std::optional<walk::Refusal> refusal_;
    std::mutex mutex_;
    /// What was used last comes first.
    std::list<std::pair<int, Version>> kept_;

public:
    walk::Survey survey;
    std::string problem;
    std::vector<ScheduleStep> steps;
    Scaling scaling = Scaling::None;
};

Walkthrough::Walkthrough(const Request& request, const PlaybackOptions& options, const std::stop_token& stop)
    : maker_(std::make_unique<Maker>(request, options, stop)) {}

Walkthrough::~Walkthrough() = default;

const std::string& Walkthrough::problem() const {
    return maker_->problem;
}

bool Walkthrough::is_broken() const {
    return !maker_->survey.bare->front.pipeline;
}

const std::vector<ScheduleStep>& Walkthrough::steps() const {
    return maker_->steps;
}

const Sources& Walkthrough::sources() const {
    return maker_->survey.bare->front.sources;
}

Walkthrough::Scaling Walkthrough::scaling() const {
    return maker_->scaling;
}

Walkthrough::Version Walkthrough::version(int step, const std::stop_token& stop) const {
    return maker_->version(step, stop);
}

StepScene Walkthrough::scene(int step, const std::stop_token& stop) const {
    StepScene scene = maker_->scene(step, stop);
    scene.step = step;
    scene.size = to_string(version(step, stop).playback->size);
    return scene;
}

bool explains_refusal(std::string_view message) {
    return walk::breach_in(message) != walk::Breach::None;
}

int matching_step(const std::vector<ScheduleStep>& was, int step, const std::vector<ScheduleStep>& now) {
    const int last = static_cast<int>(now.size()) - 1;
    if (step == 0 && was.size() > 1) {
        return 0;
    }
    // Whoever is at the end follows the schedule as it grows.
    if (step + 1 >= std::ssize(was)) {
        return last;
    }
    const auto likeness = [&](int other) {
        const bool is_like = now[other].stage == was[step].stage && now[other].name == was[step].name;
        return std::tuple(is_like, is_like && now[other].text == was[step].text, -std::abs(other - step));
    };
    int best = 0;
    for (int other = 1; other <= last; other++) {
        best = likeness(other) > likeness(best) ? other : best;
    }
    return best;
}

} // namespace lw
