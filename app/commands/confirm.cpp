#include "app/commands/json_line.h"
#include "app/commands/terminal.h"
#include "app/confirm/confirm_words.h"
#include "engine/analysis/figures.h"
#include "engine/base/cancel.h"
#include "engine/live/compare/entrant.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace lw {
namespace {

std::atomic<int> caught_signal = 0;

/// Turns an interrupt into a stop, so that the compiler is ended and its files are removed before we go.
class Interruption {
public:
    Interruption() {
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            if (std::signal(number, [](int caught) { caught_signal = caught; }) == SIG_IGN) {
                std::signal(number, SIG_IGN);
            }
        }
    }

    std::stop_token token() const { return watcher_.get_stop_token(); }

    [[noreturn]] static void pass_on() {
        std::signal(caught_signal, SIG_DFL);
        std::raise(caught_signal);
        std::abort();
    }

private:
    std::jthread watcher_{[this](const std::stop_token& ended) {
        while (!ended.stop_requested() && caught_signal == 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        if (!ended.stop_requested()) {
            watcher_.request_stop();
        }
    }};
};

std::string confirmed_row(std::string_view name, const ConfirmedVersion& version) {
    const auto figure = [](double ms, double spread) {
        return fmt::format("{} ±{:.0f}%", time_text(ms), 100 * spread);
    };
    const std::string halide = version.failure.empty() ? figure(version.halide_ms, version.halide_spread) : "-";
    return fmt::format("{:11}{}{}{}\n", name, padded(halide, 17),
                       padded(figure(version.our_ms, version.our_spread), 17), finding_words(version));
}

std::string confirmation_text(const Confirmation& confirmation, const Toolchain& toolchain) {
    std::string text = fmt::format("{} in {}\n{}\n\n{:11}{:17}{:17}{}\n", toolchain.title(), toolchain.root.string(),
                                   conditions_words(confirmation), "version", "Halide", "Loopwright", "result");
    text += confirmation.baseline ? confirmed_row("baseline", *confirmation.baseline) : "";
    text += confirmed_row("current", confirmation.current) + '\n';
    for (const std::string& sentence : conclusions(confirmation)) {
        text += sentence + '\n';
    }
    return text;
}

Json confirmed_json(const ConfirmedVersion& version) {
    constexpr std::array<const char*, 3> findings{"same", "rounding", "differs"};
    const auto if_run = [&](double figure) { return version.failure.empty() ? Json(figure) : Json(); };
    Json outputs = Json::array();
    for (const Agreement& output : version.outputs) {
        outputs.push_back({{"name", output.output},
                           {"result", findings.at(static_cast<size_t>(output.finding))},
                           {"points", output.points},
                           {"differing", output.differing},
                           {"largest_difference", output.largest_difference}});
    }
    return {{"file", version.lowered->request.path},
            {"agrees", version.is_confirmed()},
            {"halide_ms", if_run(version.halide_ms)},
            {"halide_spread", if_run(version.halide_spread)},
            {"halide_compile_ms", if_run(version.halide_compile_ms)},
            {"run_ms", version.our_ms},
            {"spread", version.our_spread},
            {"outputs", outputs},
            {"failure", version.failure.empty() ? Json() : Json(version.failure)},
            {"printed", version.printed}};
}

std::string confirmation_json(const Confirmation& confirmation, const Toolchain& toolchain) {
    return json_line({{"agrees", confirmation.is_confirmed()},
                      {"halide_version", toolchain.version},
                      {"halide_root", toolchain.root.string()},
                      {"target", confirmation.target},
                      {"threads", confirmation.threads},
                      {"baseline", confirmation.baseline ? confirmed_json(*confirmation.baseline) : Json()},
                      {"current", confirmed_json(confirmation.current)}});
}

Confirmation confirm_until_interrupted(const Invocation& invocation, const ConfirmRequest& request) {
    const Interruption interruption;
    const auto progress = [](const std::string& step) {
        if (isatty(STDERR_FILENO) != 0) {
            fmt::print(stderr, "{}...\n", step);
        }
    };
    try {
        return confirm_with_halide(options_for(invocation), request, interruption.token(), progress);
    } catch (const VersionFailed& failed) {
        end_with_failure(*failed.failure);
    } catch (const Cancelled&) {
        Interruption::pass_on();
    }
}

} // namespace

int confirm_command(const Invocation& invocation) {
    ConfirmRequest request{.current = request_for(invocation, Goal::Measure), .time_limit = invocation.time_limit};
    if (!invocation.second_path.empty()) {
        Invocation second = invocation;
        second.request.path = invocation.second_path;
        request.baseline = request_for(second, Goal::Measure);
    }
    request.toolchain = find_toolchain(invocation.halide_folder);
    const Confirmation confirmation = confirm_until_interrupted(invocation, request);
    const LoweredResult& lowered = *confirmation.current.lowered;
    print_messages({}, lowered.diagnostics, *lowered.sources);
    warn_of_unwritten_outputs(lowered);
    if (confirmation.baseline) {
        print_messages(confirmation.baseline->printed, {}, *lowered.sources);
    }
    print_messages(confirmation.current.printed, {}, *lowered.sources);
    print_result((invocation.json ? confirmation_json : confirmation_text)(confirmation, request.toolchain));
    return confirmation.is_confirmed() ? exit_done : exit_bad_input;
}

} // namespace lw
