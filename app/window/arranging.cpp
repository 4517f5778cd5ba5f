#include "app/window/arranging.h"

#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "views/common/panes/pane_tabs.h"

#include <QAction>
#include <QScopedValueRollback>

namespace lw {
namespace {

using Arrangement = PaneLayout::Arrangement;

PaneTabs::Presence presence_in(Arrangement arrangement, PaneKind kind) {
    using enum PaneKind;
    using enum PaneTabs::Presence;
    const bool is_tuning = arrangement == Arrangement::Tuning;
    switch (kind) {
    case Counts:
    case Cell:
    case PlainLoops:
        return is_tuning ? Absent : InStrip;
    case Llvm:
    case Assembly:
    case Glsl:
    case Spirv:
    case Exported:
    case Cost:
    case Flame:
    case Threads:
    case History:
    case Inputs:
    case Advice:
    case PaneKind::Output:
        return is_tuning ? InStrip : InMenu;
    default:
        return InStrip;
    }
}

class Arranger : public QObject {
public:
    explicit Arranger(Workbench& bench) : QObject(&bench), bench_(bench) {
        set_presences();
        bench.bring_forward(PaneKind::Profile);
        connect(&bench, &PaneLayout::arranged, this, &Arranger::deal_tabs);
        connect(&bench, &PaneLayout::lesson_toggled, this, [this](bool open) {
            bench_.arrange(open || is_teaching() ? Arrangement::Learning : Arrangement::Tuning);
        });
        connect(&bench[PaneLayout::Group::Picture], &PaneTabs::current_changed, this, &Arranger::follow_picture);
        connect(&bench[PaneLayout::Group::Figures], &PaneTabs::current_changed, this, &Arranger::follow_figures);
        // Or else Space would type into the source.
        connect(&bench[PaneLayout::Group::Picture], &PaneTabs::tab_clicked, this, [this](QWidget* page) {
            if (is_teaching()) {
                page->setFocus();
            }
        });
    }

private:
    bool is_teaching() const { return bench_.is_in_front(PaneKind::Playback) || bench_.is_in_front(PaneKind::Steps); }
    bool is_counting() const { return bench_.is_in_front(PaneKind::Counts) || bench_.is_in_front(PaneKind::Cell); }

    void follow_picture() {
        if (is_dealing_) {
            return;
        }
        if (is_teaching()) {
            bench_.arrange(Arrangement::Learning);
        } else if (!bench_.is_lesson_open()) {
            bench_.arrange(Arrangement::Tuning);
        }
    }

    void follow_figures() {
        if (!is_dealing_ && is_counting() && bench_.arrangement() == Arrangement::Tuning) {
            bench_.bring_forward(PaneKind::Playback);
        }
    }

    void deal_tabs() {
        const QScopedValueRollback dealing(is_dealing_, true);
        const QSignalBlocker quiet(&bench_);
        bench_.arrangement() == Arrangement::Learning ? deal_for_learning() : deal_for_tuning();
        set_presences();
    }

    void deal_for_learning() {
        PaneTabs& figures = bench_[PaneLayout::Group::Figures];
        QWidget* front = is_counting() ? figures.current() : &bench_.pane(PaneKind::Counts);
        tuning_figures_ = is_counting() ? &bench_.pane(PaneKind::Profile) : figures.current();
        tuning_notes_ = bench_[PaneLayout::Group::Notes].current();
        // Problems comes straight after Counts and Cell, so that its count is in sight.
        move(PaneKind::Problems, figures, 2);
        move(PaneKind::Inputs, figures, figures.count());
        move(PaneKind::Advice, figures, figures.count());
        move(PaneKind::Output, figures, figures.count());
        figures.bring_forward(front);
        if (!bench_.is_lesson_open() && !is_teaching()) {
            bench_.bring_forward(PaneKind::Playback);
        }
    }

    void deal_for_tuning() {
        PaneTabs& figures = bench_[PaneLayout::Group::Figures];
        PaneTabs& notes = bench_[PaneLayout::Group::Notes];
        QWidget* front = figures.current();
        const bool was_counting = is_counting();
        for (const PaneKind kind : {PaneKind::Inputs, PaneKind::Problems, PaneKind::Advice, PaneKind::Output}) {
            move(kind, notes, notes.count());
        }
        const bool was_note = notes.index_of(front) >= 0;
        notes.bring_forward(was_note ? front : tuning_notes_);
        figures.bring_forward(was_note || was_counting ? tuning_figures_ : front);
        if (is_teaching()) {
            bench_.bring_forward(PaneKind::Image);
        }
    }

    void move(PaneKind kind, PaneTabs& to, int index) const {
        bench_.group_of(&bench_.pane(kind)).move_page(&bench_.pane(kind), to, index);
    }

    void set_presences() const {
        for (const PaneInfo& info : pane_infos()) {
            Pane* pane = &bench_.pane(info.kind);
            bench_.group_of(pane).set_presence(pane, presence_in(bench_.arrangement(), info.kind));
        }
    }

    Workbench& bench_;
    bool is_dealing_ = false;
    /// The pages that were in front when the tuning arrangement was left.
    QWidget* tuning_figures_ = nullptr;
    QWidget* tuning_notes_ = nullptr;
};

} // namespace

void keep_arranged(Workbench& bench) {
    new Arranger(bench);
}

void add_arranging(QMenu& menu, Workbench& bench) {
    const auto is_tuning = [&bench] { return bench.arrangement() == Arrangement::Tuning; };
    QAction* action = add_item(menu, {}, "Ctrl+Shift+A", [&bench, is_tuning] {
        bench.arrange(is_tuning() ? Arrangement::Learning : Arrangement::Tuning);
    });
    const auto label = [action, is_tuning] {
        action->setText(is_tuning() ? "Arrange for Lear&ning" : "Back to Tu&ning");
    };
    label();
    QObject::connect(&bench, &PaneLayout::arranged, action, label);
}

} // namespace lw
