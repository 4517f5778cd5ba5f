#include "tests/bench/window/operator.h"
#include "tests/bench/window/parts.h"

#include <QCoreApplication>
#include <QWindow>

namespace lw::bench {

Figures measure_start(Operator& user, double launched_ms) {
    const double opened_ms = steady_ms() - launched_ms;
    user.await_figure();
    while (!user.window().windowHandle()->isExposed()) {
        user.rest(1);
    }
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
    const double start_ms = steady_ms() - launched_ms;
    const CompiledResult& compiled = user.measured()->compiled;
    if (compiled.units_compiled == 0) {
        throw std::runtime_error("the cache was not cold");
    }
    return {{"start_ms", start_ms}, {"opened_ms", opened_ms}, {"compile_ms", compiled.compile_ms}};
}

} // namespace lw::bench
