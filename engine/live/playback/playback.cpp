#include "engine/live/playback/playback.h"

#include "engine/analysis/cost/counts.h"
#include "engine/analysis/figures.h"
#include "engine/analysis/playback/recording/record_trace.h"
#include "engine/base/cancel.h"
#include "engine/live/playback/sample_inputs.h"
#include "engine/live/playback/scaling.h"
#include "engine/live/playback/small_size.h"
#include "engine/live/preparation.h"
#include "engine/live/probes/plain_schedule.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

constexpr TraceLimits playback_limits{.stores = most_played_stores};

/// Goes back to the definitions as they were before `rfactor` and wrappers changed them.
void replace_schedule(Pipeline& pipeline, PlaybackOptions::Schedule schedule) {
    for (StageId id{0}; id.index < pipeline.stages.size(); id.index++) {
        if (Stage& stage = pipeline.stages[id]; !stage.written.values.empty()) {
            stage.args = stage.written.args;
            stage.values = stage.written.values;
            stage.domain = stage.written.domain;
            stage.conditions = stage.written.conditions;
        }
    }
    for (FuncId id{0}; id.index < pipeline.funcs.size(); id.index++) {
        Func& func = pipeline.funcs[id];
        const bool is_root = schedule == PlaybackOptions::Schedule::AllAtRoot && !func.mentions.empty() && !func.input;
        func.compute.level.kind = is_root ? LoopLevel::Kind::Root : LoopLevel::Kind::Inline;
    }
    apply_plain_schedule(pipeline, {});
    for (StageId id{0}; id.index < pipeline.stages.size(); id.index++) {
        for (LoopOrder::Loop& loop : pipeline.stages[id].order.loops) {
            loop.kind = LoopKind::Serial;
        }
    }
}

std::string first_error_in(const std::vector<Diagnostic>& diagnostics) {
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    return error != diagnostics.end() ? error->message : "no size was found that passes its checks";
}

/// Plays one reading of the text.
class Player {
public:
    Player(const Request& request, const PlaybackOptions& options, const std::stop_token& stop)
        : request_(request), options_(options), stop_(stop) {}

    /// Null if the text is at fault.
    const Pipeline* read(const DirectiveFilter& amend) {
        program_ = read_request(request_, recipe_, stop_, amend);
        program_->is_for_trace = true;
        result_.sources = {program_, &program_->front.sources};
        if (program_->front.pipeline && options_.schedule != PlaybackOptions::Schedule::Written) {
            replace_schedule(*program_->front.pipeline, options_.schedule);
        }
        return program_->front.pipeline ? &*program_->front.pipeline : nullptr;
    }

    Playback play() {
        if (!program_->front.pipeline || !lower_program(*program_, stop_) || !bind()) {
            fail("Nothing can be played", program_->front.diagnostics.all());
            return std::move(result_);
        }
        SmallSizer sizer(*program_, setup_, stop_);
        const Shape wanted = options_.size.empty() ? sizer.usual_size() : sizer.suited(options_.size);
        if (element_count(wanted) > most_elements && !options_.size.empty()) {
            SmallSizes beyond{.size = wanted};
            give_way(sizer, beyond, "has more points than a buffer can hold");
            result_.size = wanted;
            return std::move(result_);
        }
        const std::optional<SmallSizes> sizes = sizer.nearest_to(wanted);
        if (!sizes) {
            result_.size = wanted;
            fail(fmt::format("It cannot run at or near {}", to_string(wanted)), sizer.faults_at(wanted));
            return std::move(result_);
        }
        if (sizes->size != (options_.size.empty() ? wanted : options_.size)) {
            result_.notice = fmt::format("Played at {}, the nearest size to {} that can run.", to_string(sizes->size),
                                         to_string(options_.size.empty() ? wanted : options_.size));
        }
        play_at(sizer, *sizes);
        return std::move(result_);
    }

    /// The problem, if there is one, is that there is too much to record.
    bool is_too_large() const { return is_too_large_; }

private:
    bool bind() {
        const auto read_nothing = [](const std::string& path) -> DataFile {
            throw DataError(fmt::format("'{}' cannot be read here", path));
        };
        InputStore store(options_.read_data ? options_.read_data : read_nothing, {});
        setup_ = bind_values(*program_, request_, store, Severity::Warning);
        return !program_->front.diagnostics.has_errors();
    }

    void fail(std::string_view what, std::vector<Diagnostic> diagnostics) {
        result_.problem = fmt::format("{}: {}.", what, first_error_in(diagnostics));
        result_.diagnostics = std::move(diagnostics);
    }

    void play_at(SmallSizer& sizer, SmallSizes sizes) {
        std::optional<Trace> trace;
        try {
            trace = record(sizes.sizes, 1);
        } catch (const TraceTooLarge& excess) {
            trace = give_way(sizer, sizes, excess.what());
        } catch (const RunError& error) {
            const Ir& ir = *program_->pipeline().ir;
            const Span span = error.stmt ? ir.span(ir[error.stmt].site.origin) : Span();
            fail(fmt::format("At {} the run stops", to_string(sizes.size)), {{Severity::Error, span, error.what()}});
        }
        describe(sizes);
        if (trace) {
            result_.replay = std::make_shared<const Replay>(std::move(*trace), stop_);
        }
    }

    /// Offers a smaller size. Where the size was ours to choose, it takes that one, and gives its trace.
    std::optional<Trace> give_way(SmallSizer& sizer, SmallSizes& sizes, const std::string& excess) {
        const std::string reason =
            fmt::format("At {} it {}, which is too much to play.", to_string(sizes.size), excess);
        std::optional<std::pair<SmallSizes, Trace>> smaller = find_smaller(sizer, sizes);
        if (smaller && options_.size.empty()) {
            sizes = smaller->first;
            result_.notice = fmt::format("Played at {}. {}", to_string(sizes.size), reason);
            return std::move(smaller->second);
        }
        is_too_large_ = true;
        result_.problem = smaller ? reason : reason + " No smaller size helps.";
        result_.smaller_size = smaller ? smaller->first.size : Shape();
        return {};
    }

    /// It is recorded, since counts foresee neither guarded points nor how far apart points lie. So that this is
    /// quick, it should stay well within the limits, unless no smaller size can run.
    std::optional<std::pair<SmallSizes, Trace>> find_smaller(SmallSizer& sizer, const SmallSizes& large) {
        std::vector<SmallSizes> candidates{large};
        const auto attempt = [&](const SmallSizes& sizes, int margin) -> std::optional<std::pair<SmallSizes, Trace>> {
            try {
                return std::pair(sizes, record(sizes.sizes, margin));
            } catch (const TraceTooLarge&) {
                return {};
            } catch (const RunError&) {
                return {};
            }
        };
        for (auto size = SmallSizer::halved(large.size); size; size = SmallSizer::halved(*size)) {
            const bool may_fit = element_count(*size) <= playback_limits.cells;
            const std::optional<SmallSizes> sizes = may_fit ? sizer.nearest_to(*size) : std::nullopt;
            if (!sizes || element_count(sizes->size) >= element_count(candidates.back().size)) {
                continue;
            }
            if (auto found = attempt(candidates.emplace_back(*sizes), 4)) {
                return found;
            }
        }
        return candidates.size() > 1 ? attempt(candidates.back(), 1) : std::nullopt;
    }

    /// The limits are divided by `margin`.
    Trace record(const Sizes& sizes, int margin) {
        const Pipeline& pipeline = program_->pipeline();
        const TraceLimits limits = playback_limits.divided_by(margin);
        const int64_t stores = foresee_stores(sizes, limits);
        std::vector<SharedArray> outputs;
        for (size_t output = 0; output < sizes.outputs.size(); output++) {
            for (const BufferId buffer : pipeline.outputs[output].buffers) {
                outputs.push_back(std::make_shared<Array>(pipeline.ir->buffers[buffer].type, sizes.outputs[output]));
            }
        }
        const LaidOut laid_out(pipeline, setup_.scalars, playback_inputs(setup_, sizes), outputs);
        return record_trace(pipeline, *program_->lowered, laid_out.arguments(),
                            {options_.threads, limits, stores, stop_});
    }

    /// Throws TraceTooLarge for what is sure to be. Counts that are not exact may be too high, so they get some room.
    int64_t foresee_stores(const Sizes& sizes, const TraceLimits& limits) const {
        const Pipeline& pipeline = program_->pipeline();
        Evaluator values = evaluator_for(pipeline, setup_.scalars, sizes);
        const Counts counts = count_work(pipeline, *program_->lowered, values, {.totals_only = true, .stop = stop_});
        double stores = 0;
        for (const Counts::Stage& stage : counts.stages) {
            stores += stage.points * static_cast<double>(pipeline.funcs[stage.func].types.size());
        }
        double elements = 0;
        for (const std::vector<Shape>* shapes : {&sizes.inputs, &sizes.outputs}) {
            for (const Shape& shape : *shapes) {
                elements += static_cast<double>(element_count(shape));
            }
        }
        const auto require = [&](double amount, int64_t limit, std::string_view verb, std::string_view noun) {
            if (amount > static_cast<double>(limit)) {
                throw TraceTooLarge(
                    fmt::format("{} {} {}, past the limit of {}", verb, amount_text(amount), noun, amount_text(limit)));
            }
        };
        const double doubt = counts.exact ? 1 : 16;
        if (stores > doubt * limits.stores) {
            require(stores, limits.stores, "makes", "stores");
        }
        if (counts.operations > doubt * limits.steps) {
            require(counts.operations, limits.steps, "takes", "steps");
        }
        require(elements, limits.cells, "has", "values in its inputs and outputs");
        return static_cast<int64_t>(stores);
    }

    void describe(const SmallSizes& sizes) {
        Setup setup = setup_;
        setup.sizes = sizes.sizes;
        for (size_t input = 0; input < sizes.sizes.inputs.size(); input++) {
            setup.parameters.inputs[input].shape = sizes.sizes.inputs[input];
        }
        auto described = setup.parameters.outputs.begin();
        for (size_t output = 0; output < sizes.sizes.outputs.size(); output++) {
            for (size_t value = 0; value < program_->pipeline().outputs[output].buffers.size(); value++) {
                described++->shape = sizes.sizes.outputs[output];
            }
        }
        result_.size = sizes.size;
        result_.lowered = std::make_shared<const LoweredResult>(
            describe_lowered(program_, request_, recipe_, setup, options_.with_listing));
    }

    const Request& request_;
    const PlaybackOptions& options_;
    const std::stop_token& stop_;
    Recipe recipe_;
    std::shared_ptr<Program> program_;
    Setup setup_;
    Playback result_;
    bool is_too_large_ = false;
};

/// A bound or a fold that was scaled by rule of thumb may turn out too tight, and then stays as it is written.
std::optional<Playback> play_scaled(const Request& request, const PlaybackOptions& options, ScalingPlan plan,
                                    const std::stop_token& stop) {
    for (const auto kind : {ScalingPlan::Kind::OutputBound, ScalingPlan::Kind::Storage, ScalingPlan::Kind::Split}) {
        ScalingPlan rest = plan;
        if (!rest.give_up(kind)) {
            continue;
        }
        Player player(request, options, stop);
        player.read(plan.after(options.amend));
        Playback playback = player.play();
        if (playback.replay || player.is_too_large()) {
            for (const auto& [directive, change] : plan.changes) {
                playback.scaled.push_back(change.factor);
            }
            return playback;
        }
        plan = std::move(rest);
    }
    return {};
}

Playback play_request(const Request& request, const PlaybackOptions& options, const std::stop_token& stop) {
    Player player(request, options, stop);
    // Each reading gets a copy of the filter, which may count what it has seen.
    const Pipeline* pipeline = player.read(DirectiveFilter(options.amend));
    const ScalingPlan plan = pipeline ? plan_scaling(*pipeline, options.size) : ScalingPlan();
    const bool scales = options.scales_factors && !plan.changes.empty();
    std::optional<Playback> scaled = scales ? play_scaled(request, options, plan, stop) : std::nullopt;
    Playback playback = scaled ? std::move(*scaled) : player.play();
    playback.offers_scaling = !plan.changes.empty();
    if (scales && !scaled && playback.replay) {
        playback.notice += playback.notice.empty() ? "" : " ";
        playback.notice += "It cannot run with smaller factors, so they are as written.";
    }
    if (!scales && playback.offers_scaling && player.is_too_large() && playback.smaller_size.empty()) {
        playback.problem += " Scaled-down factors may.";
    }
    return playback;
}

} // namespace

Playback make_playback(const Request& request, const PlaybackOptions& options, const std::stop_token& stop) {
    try {
        return play_request(request, options, stop);
    } catch (const Cancelled&) {
        throw;
    } catch (const DataError& error) {
        return {.problem = fmt::format("Nothing can be played: {}.", error.what())};
    } catch (const std::bad_alloc&) {
        return {.problem = "There is not enough memory to play this."};
    } catch (const std::exception& error) {
        return {.problem = fmt::format("Nothing can be played, through a fault of ours: {}.", error.what())};
    }
}

} // namespace lw
