#include "app/window/lessons/staging.h"

#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/workbench.h"
#include "views/editor/code_edit.h"

#include <QMap>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

void submit_choices(MainWindow& window, const Request& wanted) {
    if (window.set_choices(wanted)) {
        window.submit();
    }
}

} // namespace

Staging::Staging(MainWindow& window)
    : window_(window), before_{.path = window.document().path(),
                               .name = window.document().name(),
                               .request = window.request(),
                               .cache = window.player().playhead().state().cache,
                               .arrangement = window.workbench().arrangement()} {
    connect(&window.link(), &LiveLink::lowered, this, [this](const auto& result) { name_the_size(*result); });
}

void Staging::set_for(const Lesson& lesson) {
    Workbench& bench = window_.workbench();
    bench.set_lesson_open(true);
    bench.arrange(lesson.is_timed ? PaneLayout::Arrangement::Tuning : PaneLayout::Arrangement::Learning);
    bench.bring_forward(PaneKind::Loops);
    bench.bring_forward(lesson.is_timed ? PaneKind::Profile : PaneKind::Counts);
    show_named_pane(window_, QString::fromStdString(lesson.view));

    // The schedule is at the end, and that is where the work is.
    bench.code().moveCursor(QTextCursor::End);

    Request request = window_.request();
    request.target = lesson.target.empty() ? "host" : lesson.target;
    lacks_size_ = lesson.run_size.empty();
    request.size = lacks_size_ ? SizeChoice() : SizeChoice{SizeChoice::Kind::Given, lesson.run_size};
    submit_choices(window_, request);

    Player& player = window_.player();
    PlaybackOptions options = player.options();
    options.size = lesson.size;
    options.scales_factors = lesson.scales_factors;
    options.threads = lesson.threads;
    player.set_options(options);
    player.playhead().set_cache({.line_bytes = lesson.cache_line_bytes, .lines = lesson.cache_lines});
    set_named_overlay(window_, QString::fromStdString(lesson.overlay));
    if (bench.is_in_front(PaneKind::Playback)) {
        player.play_when_ready();
    }
}

/// A size that we chose comes with a notice, which a newcomer can do nothing about. One that is asked for has none.
void Staging::name_the_size(const LoweredResult& result) {
    if (!std::exchange(lacks_size_, false) || result.parameters.outputs.empty()) {
        return;
    }
    const Parameters::Buffer& output = result.parameters.outputs.front();
    const bool was_chosen = std::ranges::any_of(result.diagnostics, [&](const Diagnostic& any) {
        return any.severity == Severity::Notice && any.span == output.span;
    });
    if (was_chosen && !output.shape.empty()) {
        // Later, since others have yet to hear of this result.
        QTimer::singleShot(0, this, [this, shape = output.shape, revision = result.revision] {
            lacks_size_ = window_.link().revision() != revision;
            if (Request request = window_.request(); !lacks_size_) {
                request.size = {SizeChoice::Kind::Given, shape};
                submit_choices(window_, request);
            }
        });
    }
}

void Staging::strike() {
    window_.workbench().set_lesson_open(false);
    window_.workbench().arrange(before_.arrangement);
    window_.player().playhead().set_cache(before_.cache);
    Request request = window_.request();
    request.target = before_.request.target;
    submit_choices(window_, request);
}

void return_to(MainWindow& window, const Staging::Before& before) {
    Document& document = window.document();
    if (before.path.isEmpty() && example_names().contains(before.name)) {
        document.load_unsaved(before.name, example_text(before.name));
    } else if (before.path.isEmpty() || !document.load_or_report(before.path)) {
        document.load_unsaved("untitled.cpp", example_text(starter_example));
        return;
    }
    submit_choices(window, before.request);
}

void show_named_pane(MainWindow& window, const QString& name) {
    using enum PaneKind;
    static const QMap<QString, PaneKind> panes{
        {"playback", Playback}, {"steps", Steps},   {"image", Image}, {"stages", Stages},   {"loops", Loops},
        {"lowered", Lowered},   {"counts", Counts}, {"cell", Cell},   {"profile", Profile}, {"advice", Advice}};
    window.workbench().bring_forward(panes.value(name, Playback));
}

void set_named_overlay(MainWindow& window, const QString& name) {
    static const QMap<QString, Overlay> overlays{{"order", Overlay::Order},
                                                 {"recomputation", Overlay::Recomputation},
                                                 {"thread", Overlay::Thread},
                                                 {"reuse", Overlay::Reuse}};
    window.player().playhead().set_overlay(overlays.value(name, Overlay::State));
}

} // namespace lw
