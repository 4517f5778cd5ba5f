#include "app/window/gestures/source_moves.h"

#include "app/window/main_window.h"
#include "app/window/sources/source_tabs.h"
#include "engine/front/edit/switched_off.h"
#include "engine/pipeline/pipeline.h"
#include "views/loops/loops_view.h"

#include <QMenu>

#include <algorithm>

namespace lw {
namespace {

struct Switchable {
    Span span;
    Move move;
};

/// In a host loop one call is several stages', and then those of `preferred` come first.
std::vector<Switchable> switchables_of(const LoweredResult& version, FileId file, FuncId preferred) {
    const Pipeline& pipeline = *version.pipeline;
    std::vector<Switchable> all;
    for (const Directive& directive : pipeline.directives) {
        if (const Span call = pipeline.ir->span(directive.origin); call.file == file) {
            all.insert(pipeline.stages[directive.stage].func == preferred ? all.begin() : all.end(),
                       {call, {stage_name(pipeline, directive.stage), Move::SwitchOff{call}}});
        }
    }
    for (const SwitchedOff& off : switched_off(text_of(version, file), file)) {
        all.push_back({off.comment, {{}, Move::SwitchOn{off.comment}}});
    }
    return all;
}

std::optional<Move> switch_at_cursor(Mover& mover, const LoweredResult& version) {
    const CodeEdit& code = mover.code();
    const auto offset_of = [&](int position) { return code.text().first(position).toUtf8().size(); };
    const CodeRange line = range_of(code.textCursor().block());
    const qsizetype cursor = offset_of(code.textCursor().position());
    const qsizetype begin = offset_of(line.begin);
    const qsizetype end = offset_of(line.end);

    std::vector<Switchable> near;
    for (const FileId file : SourceTabs::as_read(mover.sources().front(), *version.sources).ids) {
        std::ranges::move(switchables_of(version, file, mover.window().selection().current().func),
                          std::back_inserter(near));
    }
    std::erase_if(near, [&](const Switchable& any) { return any.span.end < begin || any.span.begin > end; });
    const auto nearest = std::ranges::min_element(near, {}, [&](const Switchable& any) {
        return std::pair(std::max<qsizetype>({any.span.begin - cursor, cursor - any.span.end, 0}),
                         any.span.end - any.span.begin);
    });
    return nearest == near.end() ? std::nullopt : std::optional(nearest->move);
}

void open_source_menu(Mover& mover, KeyMoves& keys, QPoint point) {
    CodeEdit& code = mover.code();
    if (!code.textCursor().hasSelection()) {
        code.setTextCursor(code.cursorForPosition(point));
        code.choose_at(code.textCursor().position());
    }
    QMenu* menu = code.createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QAction* line = menu->insertSeparator(menu->actions().constFirst());
    const Mover::Version version = mover.current();
    if (const std::optional<Move> move = version ? switch_at_cursor(mover, *version) : std::nullopt) {
        const bool is_on = std::holds_alternative<Move::SwitchOff>(move->action);
        menu->insertAction(
            line, menu->addAction(is_on ? "Switch the Directive Off\tCtrl+K" : "Switch the Directive On\tCtrl+K",
                                  &mover, [&mover] { switch_directive_at_cursor(mover); }));
    }
    if (version && mover.loops().subject()) {
        menu->insertAction(line,
                           menu->addAction("Moves…", &keys, [&keys] { keys.list(KeyMoves::About::Selection, {}); }));
    }
    menu->popup(code.viewport()->mapToGlobal(point));
}

} // namespace

void switch_directive_at_cursor(Mover& mover) {
    mover.when_current([&mover](const Mover::Version& from) {
        if (const std::optional<Move> move = switch_at_cursor(mover, *from)) {
            mover.make([from, move](const std::stop_token& stop) { return propose(from, *move, stop); });
        } else {
            mover.tell({GestureNote::Mood::Plain, "This line has no directive that runs", {}});
        }
    });
}

void add_source_menu(Mover& mover, KeyMoves& keys) {
    mover.sources().for_all(&keys, [&mover, &keys](CodeEdit& code) {
        code.setContextMenuPolicy(Qt::CustomContextMenu);
        QObject::connect(&code, &QWidget::customContextMenuRequested, &keys,
                         [&mover, &keys](QPoint point) { open_source_menu(mover, keys, point); });
    });
}

} // namespace lw
