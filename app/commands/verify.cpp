#include "app/commands/terminal.h"
#include "engine/live/verify/verdict.h"

#include <algorithm>

namespace lw {
namespace {

std::string points_text(int64_t count) {
    return fmt::format("{} point{}", count, count == 1 ? "" : "s");
}

std::string finding_text(const SizeCheck& check) {
    if (check.finding == SizeCheck::Finding::Skipped) {
        return "skipped: " + check.detail;
    }
    if (check.finding == SizeCheck::Finding::Differs) {
        return fmt::format("DIFFERS at {} of {}: {}", check.differing, points_text(check.compared), check.detail);
    }
    const std::string rounding = fmt::format(", but for {} that float rounding decides", check.on_edge);
    return fmt::format("same at {}{}", points_text(check.compared), check.on_edge > 0 ? rounding : "");
}

std::string checks_table(const std::vector<SizeCheck>& checks) {
    size_t size_width = 4;
    size_t purpose_width = 0;
    for (const SizeCheck& check : checks) {
        // The sign between extents takes two bytes.
        size_width = std::max<size_t>(size_width, check.size.size() - std::ranges::count(check.size, "×"[0]));
        purpose_width = std::max(purpose_width, check.purpose.size());
    }
    std::string text = fmt::format("{:{}}   {:{}}   result\n", "size", size_width, "chosen as", purpose_width);
    std::string skipped;
    for (const SizeCheck& check : checks) {
        (check.finding == SizeCheck::Finding::Skipped ? skipped : text) += fmt::format(
            "{:{}}   {:{}}   {}\n", check.size, size_width, check.purpose, purpose_width, finding_text(check));
    }
    return text + skipped;
}

std::string verify_summary(const VerifiedResult& result) {
    using enum SizeCheck::Finding;
    const auto count = [&](SizeCheck::Finding finding) {
        return std::ranges::count(result.checks, finding, &SizeCheck::finding);
    };
    const int64_t tried = count(Same) + count(Differs);
    if (tried == 0) {
        return "Not checked.";
    }
    return fmt::format("{} the unscheduled pipeline at {} size{}{}. {}",
                       count(Differs) > 0 ? "The result differs from that of" : "Same result as",
                       count(Differs) > 0 ? fmt::format("{} of {}", count(Differs), tried) : std::to_string(tried),
                       tried == 1 ? "" : "s", count(Skipped) > 0 ? fmt::format("; {} skipped", count(Skipped)) : "",
                       result.uses_floats ? tolerance_text() : "The comparison is exact.");
}

} // namespace

int verify_command(const Invocation& invocation) {
    Request request = request_for(invocation, Goal::Compile);
    request.checking = Checking::AwkwardSizes;
    OneShot shot(options_for(invocation), std::move(request));
    warn_of_unwritten_outputs(*shot.await<LoweredResult>());
    const auto result = shot.await<VerifiedResult>();
    print_result(fmt::format("{}\n{}\n", checks_table(result->checks), verify_summary(*result)));
    if (result->difference) {
        print_messages({}, {*result->difference}, *result->lowered->sources);
        return result->internal ? exit_our_fault : exit_bad_input;
    }
    if (result->telling().finding == SizeCheck::Finding::Skipped) {
        throw DataError("no size could be checked: " + result->telling().detail);
    }
    return exit_done;
}

} // namespace lw
