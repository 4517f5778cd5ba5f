// Measures the real window: its start, its pauses while someone types, and its memory. It needs an X display.

#include "app/window/ide.h"
#include "engine/backend/llvm/processors.h"
#include "engine/live/worker/worker.h"
#include "tests/bench/window/operator.h"
#include "tests/bench/window/parts.h"

#include <CLI/CLI.hpp>
#include <QApplication>
#include <QProcess>
#include <QTemporaryDir>

#include <algorithm>

namespace lw::bench {
namespace {

struct Choices {
    std::vector<std::string> parts{"start", "pauses", "memory"};
    std::vector<std::string> panes;
    int starts = 5;
    int edits = 1000;
    int settle_every = 100;
};

/// They tell a process that it is to be the window of one part.
constexpr const char* part_variable = "LOOPWRIGHT_BENCH_PART";
constexpr const char* launch_variable = "LOOPWRIGHT_BENCH_LAUNCHED_MS";

Figures take_part(const std::string& part, const Choices& choices) {
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (auto* window = dynamic_cast<MainWindow*>(widget)) {
            Operator user(*window);
            // No window manager does so.
            window->activateWindow();
            return part == "start"    ? measure_start(user, qgetenv(launch_variable).toDouble())
                   : part == "pauses" ? measure_pauses(user, choices.panes)
                                      : measure_memory(user, choices.edits, choices.settle_every);
        }
    }
    throw std::runtime_error("no window opened");
}

/// Opens the window just as the program does, and takes over with its first event.
int be_window(const std::string& part, const Choices& choices, char** argv) {
    static const auto drive = [&] {
        int status = 0;
        try {
            fmt::print("{}\n", take_part(part, choices).dump());
        } catch (const std::exception& error) {
            fmt::print(stderr, "window_bench: {}: {}\n", part, error.what());
            status = 1;
        }
        QCoreApplication::exit(status);
    };
    qAddPreRoutine([] { QMetaObject::invokeMethod(QCoreApplication::instance(), drive, Qt::QueuedConnection); });
    // With no settings stored, the welcome would cover the panes.
    save_settings(default_settings_path(), {.is_first_start = false});
    return run_ide(1, argv, {.path = part == "pauses" ? LOOPWRIGHT_WORKLOADS "/pyramid_blend.cpp" : ""});
}

Figures launch(const std::string& part, const QStringList& arguments) {
    const QTemporaryDir scratch;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* folder : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
        environment.insert(folder, scratch.filePath(folder));
    }
    environment.insert("XDG_RUNTIME_DIR", scratch.path());
    environment.insert("QT_QPA_PLATFORM", "xcb");
    environment.remove("HL_TARGET");
    environment.insert(part_variable, QString::fromStdString(part));
    environment.insert(launch_variable, QString::number(steady_ms(), 'f'));
    QProcess window;
    window.setProcessEnvironment(environment);
    window.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    window.start(QCoreApplication::applicationFilePath(), arguments);
    if (!window.waitForFinished(-1) || window.exitStatus() != QProcess::NormalExit || window.exitCode() != 0) {
        throw std::runtime_error(fmt::format("the part '{}' failed", part));
    }
    return Figures::parse(window.readAllStandardOutput().toStdString());
}

Figures median_start(int count) {
    std::vector<Figures> starts(count);
    std::ranges::generate(starts, [] { return launch("start", {}); });
    std::ranges::sort(starts, {}, [](const Figures& start) { return start["start_ms"].get<double>(); });
    return {{"start_ms", starts[starts.size() / 2]["start_ms"]}, {"starts", starts}};
}

int run_bench(int argc, char** argv) {
    Choices choices;
    CLI::App parser("Measures the window, and prints one JSON object");
    parser.add_option("parts", choices.parts, "Without any, all")->check(CLI::IsMember(choices.parts));
    parser.add_option("--panes", choices.panes, "Those in front while typing, such as Asm,Stages; it may be repeated");
    parser.add_option("--starts", choices.starts, "Their median counts")->check(CLI::PositiveNumber);
    parser.add_option("--edits", choices.edits, "For the growth of memory")->check(CLI::PositiveNumber);
    parser.add_option("--settle-every", choices.settle_every, "Every so many edits, one is measured to the end")
        ->check(CLI::PositiveNumber);
    CLI11_PARSE(parser, argc, argv);
    if (qEnvironmentVariableIsSet(part_variable)) {
        return be_window(qgetenv(part_variable).toStdString(), choices, argv);
    }
    if (qEnvironmentVariableIsEmpty("DISPLAY")) {
        throw std::runtime_error("there is no display; try xvfb-run -a -s '-screen 0 1920x1080x24'");
    }
    const QCoreApplication application(argc, argv);
    Figures figures = Figures::object();
    for (const std::string& part : choices.parts) {
        figures.update(part == "start" ? median_start(choices.starts)
                                       : launch(part, QCoreApplication::arguments().mid(1)));
    }
    fmt::print("{}\n", figures.dump(2));
    return 0;
}

} // namespace
} // namespace lw::bench

int main(int argc, char** argv) {
    try {
        lw::describe_processors();
        if (argc == 3 && argv[1] == lw::worker_argument) {
            lw::worker_main(std::strtoll(argv[2], nullptr, 10));
        }
        return lw::bench::run_bench(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "window_bench: %s\n", error.what());
        return 1;
    }
}
