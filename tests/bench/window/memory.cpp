#include "app/window/workbench.h"
#include "tests/bench/window/operator.h"
#include "tests/bench/window/parts.h"
#include "views/editor/code_edit.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace lw::bench {
namespace {

/// In millions of bytes.
double rollup_mb(const std::filesystem::path& process, std::string_view field) {
    std::ifstream rollup(process / "smaps_rollup");
    double kib = 0;
    for (std::string word; rollup >> word;) {
        if (word == field && rollup >> kib) {
            return kib * 1024 / 1e6;
        }
    }
    throw std::runtime_error(fmt::format("{} gives no {}", process.string(), field));
}

std::vector<std::filesystem::path> worker_processes() {
    std::vector<std::filesystem::path> workers;
    const std::string own = std::to_string(getpid());
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::ifstream status(entry.path() / "status");
        for (std::string word; status >> word;) {
            if (word == "PPid:" && status >> word && word == own) {
                workers.push_back(entry.path());
            }
        }
    }
    return workers;
}

/// The total counts a page that the processes share once for each, so it errs on the high side.
Figures memory_now() {
    const double window_mb = rollup_mb("/proc/self", "Rss:");
    double workers_mb = 0;
    double proportional_mb = rollup_mb("/proc/self", "Pss:");
    for (const std::filesystem::path& worker : worker_processes()) {
        workers_mb += rollup_mb(worker, "Rss:");
        proportional_mb += rollup_mb(worker, "Pss:");
    }
    if (workers_mb == 0) {
        throw std::runtime_error("the window has no worker");
    }
    return {{"total_mb", window_mb + workers_mb},
            {"window_mb", window_mb},
            {"workers_mb", workers_mb},
            {"proportional_mb", proportional_mb}};
}

/// No two are alike in their schedule or in their code.
QString edited_example(QString text, int number) {
    const auto replace = [&](const QString& old, const QString& with) {
        if (!text.contains(old)) {
            throw std::runtime_error(fmt::format("the default example has no '{}'", old.toStdString()));
        }
        text.replace(old, with);
    };
    replace("yi, 64)", QString("yi, %1)").arg(32 + number % 61));
    replace("xi, 256)", QString("xi, %1)").arg(128 + 16 * (number % 17)));
    replace("/ 255;", QString("/ %1.5f;").arg(255 + number));
    return text;
}

} // namespace

Figures measure_memory(Operator& user, int edits, int settle_every) {
    user.await_verdict();
    user.rest(500);
    const Figures before = memory_now();
    const QString example = user.window().workbench().code().text();
    Figures course = Figures::array();
    for (int number = 1; number <= edits; number++) {
        user.window().replace_text(edited_example(example, number));
        user.await_figure();
        if (user.measured()->compiled.units_compiled == 0) {
            throw std::runtime_error(fmt::format("edit {} compiled nothing", number));
        }
        if (number % settle_every == 0 || number == edits) {
            user.await_verdict();
            course.push_back(std::lround(memory_now()["total_mb"].get<double>()));
        }
    }
    user.rest(500);
    const Figures after = memory_now();
    const double before_mb = before["total_mb"];
    return {{"memory_mb", before_mb},
            {"growth", after["total_mb"].get<double>() / before_mb - 1},
            {"memory", {{"edits", edits}, {"before", before}, {"after", after}, {"course_mb", course}}}};
}

} // namespace lw::bench
