#include "app/window/workbench.h"
#include "tests/bench/window/operator.h"
#include "tests/bench/window/parts.h"
#include "tests/bench/window/pause_meter.h"
#include "views/editor/code_edit.h"

#include <algorithm>

namespace lw::bench {
namespace {

/// Panes of different groups are in sight together, so each row has one of each.
const std::vector<std::string> usual_fronts{"Loops,Image,Profile", "Lowered,Stages,Cost,Advice", "Asm,Image,Flame",
                                            "LLVM,Stages,Threads", "Loops,Image,History,Advice"};

void bring_forward(Workbench& bench, const std::string& titles) {
    for (const QString& title : QString::fromStdString(titles).split(',')) {
        const auto found = std::ranges::find(pane_infos(), title, &PaneInfo::title);
        if (found == pane_infos().end()) {
            throw std::runtime_error(fmt::format("there is no pane '{}'", title.toStdString()));
        }
        bench.bring_forward(found->kind);
    }
}

/// Retypes a call with a new factor, and stops in the middle of a name for long enough to be told that it is wrong.
void retype_schedule(Operator& user, int from, int to) {
    user.select(QString("%1).parallel(yo)").arg(from));
    user.type(QString("%1).par").arg(to));
    const int failures = user.failures();
    user.await_outcome();
    if (user.failures() == failures) {
        throw std::runtime_error("half a name gave no error");
    }
    user.type("allel(yo)");
    user.await_verdict();
}

/// This changes the picture, and the code of every level. The next edit comes while it is still measured.
void retype_algorithm(Operator& user, int from, int to) {
    user.select(QString("/ %1").arg(from));
    user.type(QString("/ %1").arg(to));
    user.await_figure();
    user.rest(100);
}

} // namespace

Figures measure_pauses(Operator& user, const std::vector<std::string>& panes) {
    Workbench& bench = user.window().workbench();
    user.await_verdict();
    Figures by_panes;
    double longest_ms = 0;
    int rows = 32;
    int divisor = 64;
    for (const std::string& front : panes.empty() ? usual_fronts : panes) {
        bring_forward(bench, front);
        user.rest(300);
        const PauseMeter meter;
        retype_algorithm(user, divisor, divisor + 1);
        retype_schedule(user, rows, rows + 2);
        divisor += 1;
        rows += 2;
        by_panes[front] = meter.figures();
        longest_ms = std::max(longest_ms, by_panes[front]["longest_pause_ms"].get<double>());
    }
    return {{"longest_pause_ms", longest_ms}, {"pauses", by_panes}};
}

} // namespace lw::bench
