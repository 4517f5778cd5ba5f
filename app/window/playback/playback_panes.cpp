#include "app/window/playback/playback_panes.h"

#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/workbench.h"
#include "views/playback/bar/notice_strip.h"
#include "views/playback/bar/overlay_bar.h"
#include "views/playback/figures/cell_view.h"
#include "views/playback/figures/counts_view.h"
#include "views/playback/playback_view.h"

#include <QAction>

namespace lw {
namespace {

constexpr PaneKind played_panes[] = {PaneKind::Playback, PaneKind::Counts, PaneKind::Cell};

/// "Factors are scaled down to be seen: blur_y x 256 → 4, y 32 → 4."
QString scaled_factors_text(const Playback& playback) {
    QStringList factors;
    std::string stage;
    for (const Playback::ScaledFactor& factor : playback.scaled) {
        const std::string name =
            std::exchange(stage, factor.stage) == factor.stage ? factor.var : stage + ' ' + factor.var;
        factors << QString("%1 %2 → %3").arg(QString::fromStdString(name)).arg(factor.written).arg(factor.played);
    }
    return "Factors are scaled down to be seen: " + factors.join(", ") + '.';
}

class PlaybackPanes : public QObject {
public:
    PlaybackPanes(MainWindow& window, QAction* scaling)
        : QObject(&window.workbench()), bench_(window.workbench()), player_(window.player()),
          view_(bench_.view<PlaybackView>(PaneKind::Playback)), scaling_(scaling), remedy_(new QAction(this)),
          rescale_(new QAction(this)) {
        Playhead& playhead = player_.playhead();
        view_.set_playhead(playhead);
        bench_.view<CountsView>(PaneKind::Counts).set_playhead(playhead);
        bench_.view<CellView>(PaneKind::Cell).set_playhead(playhead);
        bench_.set_tools(PaneKind::Playback, &view_.overlays());
        bench_.pane(PaneKind::Playback).set_action(remedy_);
        view_.notices().set_action(rescale_);

        patience_.setSingleShot(true);
        connect(&patience_, &QTimer::timeout, this, &PlaybackPanes::show_waiting);
        connect(&player_, &Player::outdated, this, [this] { patience_.start(stale_after); });
        connect(&player_, &Player::arrived, this, &PlaybackPanes::show_lineup);
        connect(&window.link(), &LiveLink::lowered, this, &PlaybackPanes::explain_staleness);
        connect(&playhead, &Playhead::cell_chosen, this, [this] {
            if (player_.playhead().state().chosen.cell) {
                bench_.bring_forward(PaneKind::Cell);
            }
        });
        connect(remedy_, &QAction::triggered, this, [this] { mend_(); });
        connect(rescale_, &QAction::triggered, scaling_, &QAction::trigger);
        show_lineup();
    }

private:
    bool has_runners() const { return !player_.playhead().state().runners.empty(); }

    void show_waiting() {
        if (!has_runners()) {
            offer({}, {});
            explain("play-circle", "Recording the run…", {});
        }
        for (const PaneKind kind : played_panes) {
            bench_.pane(kind).set_stale(true);
        }
    }

    void show_lineup() {
        patience_.stop();
        offer({}, {});
        const std::shared_ptr<const Playback>& own = player_.latest();
        view_.overlays().setEnabled(has_runners());
        show_scaling();
        if (!own) {
            explain("play-circle", "Recording the run…", {});
        } else if (!has_runners()) {
            explain_problem(*own);
        } else {
            for (const PaneKind kind : played_panes) {
                bench_.pane(kind).show_view();
                bench_.pane(kind).set_stale(!own->replay);
            }
            own->replay ? show_notices() : explain_staleness();
        }
    }

    /// Problems has the errors of the text, and a line that came and went with each would make the picture jump.
    void explain_staleness() {
        const std::shared_ptr<const Playback>& own = player_.latest();
        if (player_.is_current() && own && !own->replay && has_runners() && bench_.is_fresh(PaneKind::Loops)) {
            rescale_->setVisible(false);
            view_.notices().set_text(QString::fromStdString(own->problem), true);
        }
    }

    void show_scaling() {
        const Lineup& lineup = player_.lineup();
        const auto offers = [](const auto& playback) { return playback && playback->offers_scaling; };
        scaling_->setEnabled(offers(lineup.own) || offers(lineup.rival) || lineup.scales_factors);
        scaling_->setChecked(lineup.scales_factors);
    }

    void show_notices() {
        const Lineup& lineup = player_.lineup();
        const Playback& own = *lineup.own;
        const bool has_no_race = lineup.rival && !lineup.rival->replay;
        const bool is_rival_scaled = lineup.rival && !lineup.rival->scaled.empty();
        const bool is_scaled = !own.scaled.empty() || is_rival_scaled;
        const bool offers_scaling = scaling_->isEnabled() && !lineup.scales_factors;
        QStringList sentences;
        if (has_no_race) {
            sentences << QString("“%1” cannot be raced. %2")
                             .arg(player_.rival_title(), QString::fromStdString(lineup.rival->problem));
        }
        if (offers_scaling) {
            sentences << "The schedule's factors are too large to be seen well.";
        }
        if (!own.notice.empty()) {
            sentences << QString::fromStdString(own.notice);
        }
        if (is_scaled) {
            sentences << scaled_factors_text(own.scaled.empty() ? *lineup.rival : own);
        }
        rescale_->setText(is_scaled ? "Play as written" : "Scale them down");
        rescale_->setToolTip("The source stays as it is (Ctrl+Shift+F)");
        rescale_->setVisible(is_scaled || offers_scaling);
        view_.notices().set_text(sentences.join(' '), has_no_race);
    }

    void explain_problem(const Playback& playback) {
        const bool is_too_long = !playback.smaller_size.empty();
        explain(is_too_long ? "hourglass-split" : "exclamation-circle",
                is_too_long ? "Too much to play" : "This cannot be played", QString::fromStdString(playback.problem));
        if (playback.offers_scaling && !player_.lineup().scales_factors && !is_too_long) {
            offer("Scale the factors down", [this] { player_.choose_scaling(true); });
        } else if (is_too_long) {
            offer("Play at " + QString::fromStdString(to_string(playback.smaller_size)),
                  [this, size = playback.smaller_size] { player_.choose_size(size); });
        } else if (!player_.options().size.empty() && playback.lowered) {
            offer("Let the size be chosen", [this] { player_.choose_size({}); });
        }
    }

    void explain(const QString& icon_name, const QString& heading, const QString& detail) {
        for (const PaneKind kind : played_panes) {
            bench_.pane(kind).show_message(icon_name, heading, kind == PaneKind::Playback ? detail : QString());
        }
    }

    void offer(const QString& text, std::function<void()> mend) {
        mend_ = std::move(mend);
        remedy_->setText(text);
        remedy_->setVisible(!text.isEmpty());
    }

    Workbench& bench_;
    Player& player_;
    PlaybackView& view_;
    QAction* scaling_;
    /// The button under a problem, and the one in the line of notices.
    QAction* remedy_;
    QAction* rescale_;
    std::function<void()> mend_;
    QTimer patience_;
};

} // namespace

void feed_playback_panes(MainWindow& window, QAction* scaling) {
    new PlaybackPanes(window, scaling);
}

} // namespace lw
