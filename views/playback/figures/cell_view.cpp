#include "views/playback/figures/cell_view.h"

#include "engine/analysis/playback/stories/cell_story.h"
#include "engine/live/playback/playback.h"
#include "views/common/panes/pane.h"
#include "views/common/selection/selection.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/playback/figures/cell_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QEvent>
#include <QPointer>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

#include <utility>

namespace lw {
namespace {

/// Selects the link with that address that is nearest to a position, if there is one.
void select_nearest_link(QTextBrowser& browser, const QString& address, int position) {
    QTextFragment nearest;
    for (QTextBlock block = browser.document()->begin(); block.isValid(); block = block.next()) {
        for (auto at = block.begin(); !at.atEnd(); ++at) {
            const QTextFragment fragment = at.fragment();
            if (fragment.charFormat().anchorHref() == address &&
                (!nearest.isValid() ||
                 std::abs(fragment.position() - position) < std::abs(nearest.position() - position))) {
                nearest = fragment;
            }
        }
    }
    if (nearest.isValid()) {
        QTextCursor cursor(browser.document());
        cursor.setPosition(nearest.position());
        cursor.setPosition(nearest.position() + nearest.length(), QTextCursor::KeepAnchor);
        browser.setTextCursor(cursor);
    }
}

} // namespace

class CellView::Parts {
public:
    Parts(CellView& view, Selection& selection)
        : view_(view), selection_(selection), choose_stored_(new QAction("Choose the point being stored", &view)) {
        browser_->setAccessibleName("Cell");
        browser_->setOpenLinks(false);
        browser_->setFont(ui_font());
        browser_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        browser_->document()->setDocumentMargin(metrics::padding - 2);
        pane_->set_action(choose_stored_);
        auto* layout = new QVBoxLayout(&view);
        layout->setContentsMargins({});
        layout->addWidget(pane_);
        view.setFocusProxy(pane_);

        // The page is replaced when a link is followed, which must wait until the browser has done with the click.
        connect(
            browser_, &QTextBrowser::anchorClicked, &view, [this](const QUrl& url) { follow(url); },
            Qt::QueuedConnection);
        connect(choose_stored_, &QAction::triggered, &view, [this] {
            const PlayState& state = playhead_->state();
            playhead_->choose({0, state.runners[0].playback->replay->trace()[state.followed()].cell});
            browser_->setFocus();
        });
        connect(&selection, &Selection::changed, &view, [this] { refresh(); });
    }

    void set_playhead(Playhead& playhead) {
        playhead_ = &playhead;
        connect(&playhead, &Playhead::changed, &view_, [this] { refresh(); });
        refresh();
    }

    QString text() const { return pane_->message().isEmpty() ? browser_->toPlainText() : pane_->message(); }

    void refresh() {
        if (!view_.isVisible()) {
            return;
        }
        if (!playhead_ || !playhead_->state().chosen.cell) {
            choose_stored_->setVisible(playhead_ && playhead_->state().followed());
            pane_->show_message("hand-index", "Click a cell",
                                "See its value, when it was computed, what it read and who reads it.");
            shown_cell_ = {};
            return;
        }
        playhead_->want_distances();
        const PlayState& state = playhead_->state();
        if (!pane_->message().isEmpty()) {
            pane_->show_view();
        }
        show_page(cell_page(state, selection_.roster(), misses_of_chosen(state)), state.chosen);
    }

private:
    /// A cell may have a million readers, so they are not counted again at each tick.
    std::optional<Misses> misses_of_chosen(const PlayState& state) {
        const Runner& runner = state.runners[state.chosen.runner];
        if (!runner.misses) {
            return std::nullopt;
        }
        if (counted_with_.lock() != runner.misses || counted_cell_ != state.chosen) {
            counted_with_ = runner.misses;
            counted_cell_ = state.chosen;
            misses_ = misses_of_cell(*runner.playback->replay, *runner.distances, state.cache.lines, state.chosen.cell);
        }
        return misses_;
    }

    /// For the same cell, the reader's place and the link that has the keyboard stay.
    void show_page(const QString& page, ChosenCell cell) {
        const bool is_same_cell = std::exchange(shown_cell_, cell) == cell;
        if (std::exchange(page_, page) == page) {
            return;
        }
        const QTextCursor cursor = browser_->textCursor();
        const QString link = cursor.hasSelection() ? cursor.charFormat().anchorHref() : QString();
        const int position = cursor.selectionStart();
        const int scrolled = browser_->verticalScrollBar()->value();
        browser_->setHtml(page);
        if (is_same_cell && !link.isEmpty()) {
            select_nearest_link(*browser_, link, position);
        }
        browser_->verticalScrollBar()->setValue(is_same_cell ? scrolled : 0);
    }

    void follow(const QUrl& url) {
        if (!playhead_ || !playhead_->state().chosen.cell) {
            return;
        }
        const int runner = playhead_->state().chosen.runner;
        const Trace& trace = playhead_->state().runners[runner].playback->replay->trace();
        const int index = url.path().toInt();
        if (url.scheme() == "cell") {
            playhead_->choose({runner, {index}});
            return;
        }
        playhead_->pause();
        if (url.scheme() == "tick") {
            playhead_->seek(index);
        } else if (index < std::ssize(trace.events)) {
            playhead_->follow(trace.events[index].thread);
            playhead_->seek(trace.events[index].tick);
        }
    }

    CellView& view_;
    Selection& selection_;
    QPointer<Playhead> playhead_;
    QAction* choose_stored_;
    QTextBrowser* browser_ = new QTextBrowser;
    Pane* pane_ = new Pane(browser_);
    QString page_;
    ChosenCell shown_cell_;
    Misses misses_;
    std::weak_ptr<const RunningMisses> counted_with_;
    ChosenCell counted_cell_;
};

CellView::CellView(Selection& selection) {
    parts_ = std::make_unique<Parts>(*this, selection);
}

CellView::~CellView() = default;

void CellView::set_playhead(Playhead& playhead) {
    parts_->set_playhead(playhead);
}

QString CellView::text() const {
    return parts_->text();
}

void CellView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange && parts_) {
        parts_->refresh();
    }
    QWidget::changeEvent(event);
}

void CellView::showEvent(QShowEvent*) {
    parts_->refresh();
}

} // namespace lw
