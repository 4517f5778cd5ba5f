#include "app/window/inputs/asking.h"

#include "app/window/main_window.h"
#include "app/window/workbench.h"

#include <algorithm>

namespace lw {

void add_asking(MainWindow& window) {
    QObject::connect(&window.link(), &LiveLink::failed, &window, [&window](const auto& result) {
        if (!result->parameters ||
            std::ranges::none_of(result->parameters->generator_params, &Parameters::GeneratorParam::needs_a_choice)) {
            return;
        }
        Workbench& bench = window.workbench();
        bench.bring_forward(PaneKind::Inputs);
        for (const PaneKind kind : {PaneKind::Loops, PaneKind::Image}) {
            bench.announce(kind, "The generator leaves a type or size open", "Choose it in the Inputs pane.");
        }
    });
}

} // namespace lw
