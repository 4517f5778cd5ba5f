#include "engine/live/compare/sweep.h"
#include "engine/live/moves/offers.h"
#include "engine/live/project/request_files.h"
#include "engine/pipeline/pipeline.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace lw {
namespace {

constexpr size_t most_sweep_points = 64;
/// A suggestion reaches this many times below and above the present value.
constexpr int64_t suggested_reach = 16;
/// Vectors and unrolled loops take long to compile past this, and threads are too many for a block.
constexpr int64_t unrolled_reach = 4;
constexpr int64_t roundest_extent = 64;

std::string_view words_at(const Sources& sources, Span span) {
    return std::string_view(sources[span.file].text()).substr(span.begin, span.end - span.begin);
}

std::vector<int64_t> suggested_values(const FactorScale& scale, bool is_spelt_out) {
    const int64_t reach = is_spelt_out ? unrolled_reach : suggested_reach;
    std::set<int64_t> values{scale.value};
    for (int64_t value = scale.step; value <= scale.value * reach; value *= 2) {
        if (value * reach >= scale.value) {
            values.insert(value);
        }
    }
    return {values.begin(), values.end()};
}

std::optional<SweepFactor> factor_of_loop(const LoweredResult& version, StageId stage, const LoopOrder::Loop& loop) {
    const Pipeline& pipeline = *version.pipeline;
    const Ir& ir = *pipeline.ir;
    const auto* split = loop.made_by ? std::get_if<Split>(&pipeline.directives[loop.made_by].action) : nullptr;
    if (split == nullptr) {
        return std::nullopt;
    }
    SweepFactor factor{.stage = stage_name(pipeline, stage), .loop = ir[loop.var].name};
    const std::optional<FactorScale> scale = factor_scale(version, factor.stage, factor.loop);
    const Span call = pipeline.span_of(loop.made_by);
    if (!scale || !scale->span || !call) {
        return std::nullopt;
    }
    const std::string_view words = words_at(*version.sources, call);
    factor.label = fmt::format("{}: {} {} by {}", pipeline.name_of(stage), words.substr(0, words.find_first_of("( ")),
                               ir[split->old.var].name, words_at(*version.sources, scale->span));
    factor.span = scale->span;
    factor.value = scale->value;
    const bool is_inner = loop.var == split->inner.var;
    factor.suggested =
        suggested_values(*scale, is_inner && loop.kind != LoopKind::Serial && loop.kind != LoopKind::Parallel);
    return factor;
}

void order_points(Sweep& sweep) {
    std::ranges::sort(sweep.points, {}, &SweepPoint::value);
    const auto repeats = std::ranges::unique(sweep.points, {}, &SweepPoint::label);
    sweep.points.erase(repeats.begin(), repeats.end());
}

} // namespace

std::vector<SweepFactor> sweep_factors(const LoweredResult& version) {
    const Pipeline& pipeline = *version.pipeline;
    std::map<std::pair<FileId, uint32_t>, SweepFactor> by_place;
    for (const FuncId func : data_flow_order(pipeline)) {
        for (const StageId definition : pipeline.funcs[func].stages) {
            for (const StageId stage : variants_of(pipeline, definition)) {
                // Inner loops come first, and know best how far a factor may go.
                for (const LoopOrder::Loop& loop : pipeline.stages[stage].order.loops) {
                    if (std::optional<SweepFactor> factor = factor_of_loop(version, stage, loop)) {
                        by_place.try_emplace({factor->span.file, factor->span.begin}, *factor);
                    }
                }
            }
        }
    }
    std::vector<SweepFactor> factors;
    factors.reserve(by_place.size());
    for (auto& [place, factor] : by_place) {
        factors.push_back(std::move(factor));
    }
    return factors;
}

Sweep plan_factor_sweep(const LoweredResult& version, const SweepFactor& factor, std::span<const int64_t> values,
                        const std::stop_token& stop) {
    Sweep sweep;
    for (const int64_t value : values) {
        SweepPoint& point = sweep.points.emplace_back(SweepPoint{
            .value = static_cast<double>(value), .label = std::to_string(value), .request = version.request});
        if (value == factor.value) {
            continue;
        }
        if (const Attempt written = write_move(version, {factor.stage, Move::SetFactor{factor.loop, value}}, stop)) {
            point.request = request_after(version, written.edit);
        } else {
            point.state = SweepPoint::State::Illegal;
            point.problem = written.refusal;
        }
    }
    order_points(sweep);
    return sweep;
}

std::vector<int64_t> sweep_values(int64_t first, int64_t last, int64_t step) {
    std::vector<int64_t> values;
    for (int64_t value = first; value <= last && values.size() < most_sweep_points;) {
        values.push_back(value);
        const int64_t stride = step > 0 ? step : std::max<int64_t>(value, 1);
        if (last - value < stride) {
            break;
        }
        value += stride;
    }
    return values;
}

Sweep plan_factor_sweep(const Request& request, const SourceFile& file, Span number, std::span<const int64_t> values) {
    if (number.begin >= number.end || number.end > file.text().size()) {
        throw DataError("only a number in the source can be swept");
    }
    Sweep sweep;
    for (const int64_t value : values) {
        SweepPoint& point = sweep.points.emplace_back(
            SweepPoint{.value = static_cast<double>(value), .label = std::to_string(value), .request = request});
        set_text(point.request, file.path(), edited(file.text(), {{{number.begin, number.end, point.label}}}));
    }
    order_points(sweep);
    return sweep;
}

Sweep plan_size_sweep(const Request& request, std::span<const Shape> sizes) {
    Sweep sweep{.kind = Sweep::Kind::Size};
    for (const Shape& size : sizes) {
        SweepPoint& point = sweep.points.emplace_back(SweepPoint{
            .value = static_cast<double>(element_count(size)), .label = to_string(size), .request = request});
        point.request.size = {SizeChoice::Kind::Given, size};
    }
    order_points(sweep);
    return sweep;
}

std::vector<Shape> sizes_between(const Shape& smallest, const Shape& largest, int count) {
    std::vector<Shape> sizes;
    for (int index = 0; index < count; index++) {
        const double way = count > 1 ? static_cast<double>(index) / (count - 1) : 1;
        Shape size = largest;
        for (size_t axis = 0; axis < std::min(smallest.size(), largest.size()); axis++) {
            const auto from = static_cast<double>(smallest[axis].extent);
            const int64_t exact = std::llround(from * std::pow(static_cast<double>(largest[axis].extent) / from, way));
            // What divides both ends is likely to be what the schedule needs.
            const int64_t unit = std::gcd(std::gcd(smallest[axis].extent, largest[axis].extent), roundest_extent);
            size[axis].extent = (exact + unit / 2) / unit * unit;
        }
        if (sizes.empty() || sizes.back() != size) {
            sizes.push_back(std::move(size));
        }
    }
    return sizes;
}

} // namespace lw
