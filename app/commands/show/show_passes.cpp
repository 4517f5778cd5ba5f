#include "app/commands/show/show_passes.h"

#include "engine/analysis/listing/pass_listing.h"
#include "engine/live/readings/reading_of.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {
namespace {

std::string count_of_changes(const Listing& changes) {
    const auto count = [&](Listing::Change change) {
        return std::ranges::count(changes.lines, change, &Listing::Line::change);
    };
    const auto added = count(Listing::Change::Added);
    const auto removed = count(Listing::Change::Removed);
    return added + removed == 0 ? "" : fmt::format("+{} -{}", added, removed);
}

} // namespace

std::string table_of_passes(const LoweredResult& result) {
    const std::vector<PassResult>& passes = result.lowered->passes;
    size_t width = 0;
    for (const PassResult& pass : passes) {
        width = std::max(width, pass.name.size());
    }
    LoweredReading reading = reading_of(result);
    Listing before = list_pass(reading, -1);
    std::string text;
    double total_ms = 0;
    for (int index = 0; const PassResult& pass : passes) {
        Listing after = list_pass(reading, index++);
        text += fmt::format("{:{}} {:8.3f} ms  {:11} {}\n", pass.name, width, pass.ms,
                            count_of_changes(with_all_changes(before, after)), pass.summary);
        total_ms += pass.ms;
        before = std::move(after);
    }
    return text + fmt::format("{:{}} {:8.3f} ms\n", "total", width, total_ms);
}

std::string text_of_pass(const LoweredResult& result, const Invocation& invocation) {
    const std::vector<PassResult>& passes = result.lowered->passes;
    const auto found = std::ranges::find(passes, *invocation.pass, &PassResult::name);
    if (found == passes.end()) {
        std::vector<std::string_view> names(passes.size());
        std::ranges::transform(passes, names.begin(), &PassResult::name);
        throw UsageError(fmt::format("no pass called '{}' runs for this pipeline and target; those that do are {}",
                                     *invocation.pass, fmt::join(names, ", ")));
    }
    const int pass = static_cast<int>(found - passes.begin());
    LoweredReading reading = reading_of(result);
    const Listing after = list_pass(reading, pass);
    return invocation.diff ? changes_text(with_all_changes(list_pass(reading, pass - 1), after)) : to_text(after);
}

} // namespace lw
