#include "engine/analysis/listing/bound_words.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace lw {
namespace {

using LinkKind = BoundLink::Kind;

/// A longer chain keeps its first and last steps.
constexpr std::ptrdiff_t most_steps = 6;

std::string on_one_line(std::string_view code) {
    std::string line;
    for (const char letter : code) {
        const bool is_space = std::isspace(static_cast<unsigned char>(letter)) != 0;
        if (!is_space || !line.ends_with(' ')) {
            line += is_space ? ' ' : letter;
        }
    }
    return line;
}

std::string line_words(const Sources& sources, Span span) {
    const int line = sources[span.file].position(span.begin).line;
    const std::string file = std::filesystem::path(sources[span.file].path()).filename();
    return span.file == FileId{0} ? fmt::format("line {}", line) : fmt::format("{}:{}", file, line);
}

std::string where_words(const LoweredReading& reading, OriginId origin) {
    const Ir& ir = reading.ir();
    std::string words = line_words(reading.sources, ir.span(origin));
    for (OriginId outer = ir.origins[origin].caller; outer; outer = ir.origins[outer].caller) {
        if (ir.span(outer) && ir.origins[outer].iteration < 0) {
            return fmt::format("{}, from {}", words, line_words(reading.sources, ir.span(outer)));
        }
    }
    return words;
}

std::string capitalised(std::string text) {
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return text;
}

std::string stage_words(const LoweredReading& reading, StageId stage) {
    return reading.pipeline.name_of(definition_of(reading.pipeline, stage));
}

/// `reach` is "from", "up to" or "along".
std::string link_words(const LoweredReading& reading, const BoundLink& link, PlaceId level, std::string_view reach) {
    const std::string& func = reading.pipeline.funcs[link.func].name;
    const std::string stage = stage_words(reading, link.stage);
    const std::string along = fmt::format("{} {}", reach, reading.ir()[link.var].name);
    switch (link.kind) {
    case LinkKind::Output:
        return fmt::format("The caller asks for {} {}", func, along);
    case LinkKind::Turn:
        return fmt::format("{} covers {} {}", capitalised(level_words(reading, level)), stage, along);
    case LinkKind::Reduction:
        return fmt::format("{} runs {}", stage, along);
    case LinkKind::Widened:
        return fmt::format("The schedule bounds {}", func);
    case LinkKind::Updates:
        return fmt::format("The updates of {} read more of it", func);
    case LinkKind::Slid:
        return link.origins.empty() ? "Its consumers slide, so less is new" : "It slides: earlier turns did the rest";
    default:
        return fmt::format("{} reads {}{}{}", stage, func,
                           link.through ? ", through " + reading.pipeline.funcs[link.through].name : "",
                           link.depends_on_data ? ", wherever the data says" : "");
    }
}

/// What an offset adds, else the value.
std::string link_figure(const BoundChain& chain, size_t at) {
    const std::optional<int64_t> value = chain[at].value;
    if (!value) {
        return "?";
    }
    return chain[at].is_offset && chain[at - 1].value ? fmt::format("{:+}", *value - *chain[at - 1].value)
                                                      : std::to_string(*value);
}

std::vector<SymbolNote::Step> shortened(std::vector<SymbolNote::Step> steps, const std::string& value_after_gap) {
    if (std::ssize(steps) > most_steps) {
        const std::ptrdiff_t left_out = std::ssize(steps) - most_steps + 1;
        steps.erase(steps.begin() + 3, steps.begin() + 2 + left_out);
        steps[2] = {count_text(left_out, "more step"), value_after_gap};
    }
    return steps;
}

/// The value before the steps that a shortened chain ends with.
std::optional<int64_t> value_after_gap(const BoundChain& chain) {
    return std::ssize(chain) > most_steps ? chain.end()[2 - most_steps].value : std::nullopt;
}

bool run_side_by_side(const BoundChain& low, const BoundChain& high) {
    return std::ranges::equal(low, high, [](const BoundLink& a, const BoundLink& b) {
        return a.kind == b.kind && a.stage == b.stage && a.var == b.var;
    });
}

std::vector<OriginId> both_origins(const BoundLink& low, const BoundLink& high) {
    std::vector<OriginId> origins = low.origins;
    origins.insert(origins.end(), high.origins.begin(), high.origins.end());
    return origins;
}

} // namespace

std::vector<SymbolNote::Quote> quotes_of(const LoweredReading& reading, std::span<const OriginId> origins,
                                         StageId stage) {
    std::vector<SymbolNote::Quote> quotes;
    for (const OriginId origin : origins) {
        const Span span = reading.ir().span(origin);
        if (span && std::ranges::count(quotes, span, &SymbolNote::Quote::span) == 0) {
            const std::string_view text = reading.sources[span.file].text();
            quotes.push_back({on_one_line(text.substr(span.begin, span.end - span.begin)), where_words(reading, origin),
                              span, definition_of(reading.pipeline, stage)});
        }
    }
    return quotes;
}

std::string level_words(const LoweredReading& reading, PlaceId level) {
    const Place& place = reading.lowered.tree[level];
    if (place.kind == PlaceKind::Loop) {
        return "one turn of " + reading.ir()[place.name].name;
    }
    if (place.kind == PlaceKind::Root) {
        return "the whole run";
    }
    return fmt::format("one {} of {}", place.kind == PlaceKind::Point ? "point" : "pass",
                       stage_words(reading, place.stage));
}

std::string range_words(std::optional<int64_t> first, std::optional<int64_t> last) {
    if (!first || !last) {
        return "?";
    }
    return first == last ? std::to_string(*first) : fmt::format("{} to {}", *first, *last);
}

std::vector<SymbolNote::Step> steps_to_end(LoweredReading& reading, const BoundsTrail::Region& region, int dimension,
                                           BoundEnd end, bool fresh) {
    const BoundChain chain = trace_bound(reading, region, dimension, end, fresh);
    std::vector<SymbolNote::Step> steps;
    steps.reserve(chain.size());
    for (size_t at = 0; at < chain.size(); at++) {
        steps.push_back(
            {link_words(reading, chain[at], region.level, chain[at].end == BoundEnd::Min ? "from" : "up to"),
             link_figure(chain, at), quotes_of(reading, chain[at].origins, chain[at].stage)});
    }
    return shortened(std::move(steps), range_words(value_after_gap(chain), value_after_gap(chain)));
}

std::vector<SymbolNote::Step> steps_to_range(LoweredReading& reading, const BoundsTrail::Region& region,
                                             int dimension) {
    const BoundChain low = trace_bound(reading, region, dimension, BoundEnd::Min, true);
    const BoundChain high = trace_bound(reading, region, dimension, BoundEnd::Max, true);
    std::vector<SymbolNote::Step> steps;
    if (!run_side_by_side(low, high)) {
        steps = steps_to_end(reading, region, dimension, BoundEnd::Min, true);
        std::ranges::move(steps_to_end(reading, region, dimension, BoundEnd::Max, true), std::back_inserter(steps));
        return steps;
    }
    for (size_t at = 0; at < low.size(); at++) {
        steps.push_back({link_words(reading, high[at], region.level, "along"),
                         range_words(low[at].value, high[at].value),
                         quotes_of(reading, both_origins(low[at], high[at]), high[at].stage)});
    }
    return shortened(std::move(steps), range_words(value_after_gap(low), value_after_gap(high)));
}

SymbolNote::Step summary_of_range(LoweredReading& reading, const BoundsTrail::Region& region, int dimension) {
    const BoundLink low = trace_bound(reading, region, dimension, BoundEnd::Min, false).back();
    const BoundLink high = trace_bound(reading, region, dimension, BoundEnd::Max, false).back();
    std::string cause = high.kind == LinkKind::Output ? "as the caller asks" : "as the schedule says";
    if (high.kind == LinkKind::Read) {
        cause = fmt::format("for {}", stage_words(reading, low.stage));
        cause += low.stage != high.stage ? fmt::format(" and {}", stage_words(reading, high.stage)) : "";
    }
    return {fmt::format("Along {}, {}", reading.ir()[high.var].name, cause), range_words(low.value, high.value),
            quotes_of(reading, both_origins(low, high), high.stage)};
}

} // namespace lw
