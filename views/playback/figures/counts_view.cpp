#include "views/playback/figures/counts_view.h"

#include "views/common/panes/pane.h"
#include "views/common/selection/selection.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/controls/snug_box.h"
#include "views/playback/figures/count_lines.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPointer>
#include <QScrollArea>

#include <set>

namespace lw {

class CountsView::Parts {
public:
    Parts(CountsView& view, Selection& selection) : view_(view), selection_(selection) {
        auto* sheet = new QWidget;
        auto* column = new QVBoxLayout(sheet);
        column->setContentsMargins(metrics::padding, metrics::gap, metrics::padding, 4);
        column->setSpacing(4);
        column->addWidget(work_);
        column->addLayout(make_cache_row());
        column->addWidget(cache_);
        column->addWidget(details_);
        column->addStretch();

        auto* scroll = new QScrollArea;
        scroll->setAccessibleName("Counts");
        scroll->setWidgetResizable(true);
        scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        scroll->setWidget(sheet);
        pane_ = new Pane(scroll);
        auto* layout = new QVBoxLayout(&view);
        layout->setContentsMargins({});
        layout->addWidget(pane_);
        view.setFocusProxy(scroll);
        connect(&selection, &Selection::changed, &view, [this] { refresh(); });
    }

    void set_playhead(Playhead& playhead) {
        playhead_ = &playhead;
        connect(&playhead, &Playhead::changed, &view_, [this] { refresh(); });
        const auto set_cache = [this] {
            playhead_->set_cache({line_bytes_->currentData().toInt(), lines_->currentData().toInt()});
        };
        connect(lines_, &QComboBox::activated, &playhead, set_cache);
        connect(line_bytes_, &QComboBox::activated, &playhead, set_cache);
        refresh();
    }

    CountSheet sheet() const { return playhead_ ? count_sheet(playhead_->state(), selection_.roster()) : CountSheet{}; }

    void refresh() {
        if (!view_.isVisible()) {
            return;
        }
        if (!playhead_ || playhead_->state().runners.empty()) {
            pane_->show_message("calculator", "Nothing to count",
                                "The work and the memory of a playback are counted here.");
            return;
        }
        if (!pane_->message().isEmpty()) {
            pane_->show_view();
        }
        playhead_->want_distances();
        CountSheet now = sheet();
        work_->set_lines(std::move(now.work));
        cache_->set_lines(std::move(now.cache));
        details_->setVisible(!now.details.empty());
        details_->set_lines(std::move(now.details));
        show_cache(playhead_->state().cache);
    }

private:
    QLayout* make_cache_row() {
        auto* heading = new QLabel("Cache");
        heading->setProperty("role", "heading");
        auto* of = new QLabel("of");
        of->setProperty("role", "muted");
        auto* row = new QHBoxLayout;
        row->setContentsMargins(0, 4, 0, 0);
        row->setSpacing(6);
        row->addWidget(heading);
        row->addStretch();
        row->addWidget(lines_);
        row->addWidget(of);
        row->addWidget(line_bytes_);
        return row;
    }

    void show_cache(SmallCache cache) {
        if (lines_->currentData() == cache.lines && line_bytes_->currentData() == cache.line_bytes) {
            return;
        }
        lines_->clear();
        for (const int lines :
             std::set{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024, 4096, cache.lines}) {
            lines_->add_choice(format_count(lines, "line"), lines);
        }
        lines_->show_choice(cache.lines);
        line_bytes_->clear();
        for (const int bytes : std::set{1, 2, 4, 8, 16, 32, 64, 128, cache.line_bytes}) {
            line_bytes_->add_choice(format_bytes(bytes), bytes);
        }
        line_bytes_->show_choice(cache.line_bytes);
    }

    CountsView& view_;
    Selection& selection_;
    QPointer<Playhead> playhead_;
    Pane* pane_ = nullptr;
    CountLines* work_ = new CountLines;
    CountLines* cache_ = new CountLines;
    CountLines* details_ = new CountLines;
    SnugBox* lines_ = new SnugBox("Lines in the cache",
                                  "How many lines the cache holds. The one that was used longest ago goes first");
    SnugBox* line_bytes_ = new SnugBox("Bytes in a line", "How many bytes of memory are fetched together");
};

CountsView::CountsView(Selection& selection) : parts_(std::make_unique<Parts>(*this, selection)) {}

CountsView::~CountsView() = default;

void CountsView::set_playhead(Playhead& playhead) {
    parts_->set_playhead(playhead);
}

QString CountsView::text() const {
    const CountSheet sheet = parts_->sheet();
    QStringList text;
    for (const std::vector<CountLine>* lines : {&sheet.work, &sheet.cache, &sheet.details}) {
        for (const CountLine& line : *lines) {
            text << line.text();
        }
    }
    return text.join('\n');
}

void CountsView::showEvent(QShowEvent*) {
    parts_->refresh();
}

} // namespace lw
