#include "app/window/history/baseline_bar.h"

#include "app/window/bars/top_bar.h"
#include "app/window/bars/verdict_chip.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QMenu>
#include <QStyleOptionToolButton>
#include <QStylePainter>
#include <QToolButton>

#include <algorithm>

namespace lw {
namespace {

/// Keeps only its icon where the toolbar is crowded.
class BaselineButton : public QToolButton {
public:
    BaselineButton() {
        setAccessibleName("Baseline");
        setProperty("role", "plain box");
        setFocusPolicy(Qt::NoFocus);
        setIconSize({metrics::icon, metrics::icon});
        setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    }
    QSize minimumSizeHint() const override { return {metrics::icon + 20, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent*) override {
        QStyleOptionToolButton option;
        initStyleOption(&option);
        if (const int lack = sizeHint().width() - width(); lack > 0) {
            const QString number = text().section(':', 1).section(',', 0, 0);
            const int room = fontMetrics().horizontalAdvance(text()) - lack;
            const bool names_it = !number.isEmpty() && fontMetrics().horizontalAdvance(number) <= room;
            option.text = names_it ? number : QString();
            option.toolButtonStyle = names_it ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly;
            option.rect.setLeft(names_it ? room - fontMetrics().horizontalAdvance(number)
                                         : width() - minimumSizeHint().width());
        }
        QStylePainter(this).drawComplexControl(QStyle::CC_ToolButton, option);
    }
};

/// A baseline that is read again may read other files than it has kept, but none of those otherwise.
bool is_of(const Request& read, const Request& baseline) {
    return read.text == baseline.text && read.project == baseline.project &&
           std::ranges::all_of(read.files, [&](const auto& file) {
               const auto kept = baseline.files.find(file.first);
               return kept == baseline.files.end() || kept->second == file.second;
           });
}

} // namespace

BaselineBar::BaselineBar(TopBar& bar, LiveLink& link, QAction* pin, QAction* compare, QMenu* menu)
    : bar_(bar), pin_(pin), chip_(new VerdictChip), button_(new BaselineButton) {
    chip_->setCursor(Qt::PointingHandCursor);
    bar.add_beside_total(chip_);
    bar.add_end_widget(button_);
    connect(chip_, &QAbstractButton::clicked, compare, &QAction::trigger);
    connect(button_, &QAbstractButton::clicked, this, [this, menu] {
        if (baseline_ == 0) {
            pin_->trigger();
        } else {
            menu->popup(button_->mapToGlobal(QPoint(button_->width() - menu->sizeHint().width(), button_->height())));
        }
    });
    connect(pin, &QAction::changed, this, &BaselineBar::label_button);
    connect(&link, &LiveLink::submitted, this, [this] {
        result_.reset();
        obstacle_.clear();
        show_verdict();
    });
    connect(&link, &LiveLink::compared, this, [this](const auto& result) {
        // One for the baseline before may have been on its way.
        if (result->failure || is_of(result->before.lowered->request, baseline_source_)) {
            result_ = result;
            baseline_ms_ = result->failure ? 0 : result->total.before_ms;
            label_button();
            show_verdict();
        }
    });
    connect(&link, &LiveLink::failed, this, [this] { give_up("This version did not run. Problems says why."); });
    connect(&link, &LiveLink::not_run, this, [this, &link] { give_up(link.target().why_not_run); });
    show_versions({});
}

void BaselineBar::give_up(const QString& why) {
    obstacle_ = why;
    show_verdict();
}

void BaselineBar::show_versions(const VersionList& list) {
    const VersionEntry* baseline = list.find(list.baseline);
    if (const int number = baseline ? list.baseline : 0; number != baseline_) {
        baseline_ = number;
        baseline_ms_ = baseline ? baseline->version->run_ms : 0;
        baseline_source_ = baseline ? baseline->version->request : Request();
        result_.reset();
    }
    is_at_baseline_ = baseline && list.current == list.baseline;
    label_button();
    button_->setToolTip(baseline ? version_tooltip(list, *baseline)
                                 : "Compare every later version with this one (Ctrl+B)");
    chip_->setVisible(baseline != nullptr);
    bar_.total().set_brief(baseline != nullptr);
    show_verdict();
}

void BaselineBar::label_button() {
    const QString time = baseline_ms_ > 0 ? ", " + format_time(baseline_ms_) : QString();
    button_->setEnabled(baseline_ != 0 || pin_->isEnabled());
    button_->setIcon(baseline_ != 0 ? icon("pin-angle-fill", &Theme::text) : icon("pin-angle"));
    // A style sheet cannot widen the gap after the icon.
    button_->setText(baseline_ != 0 ? " Baseline: " + version_name(baseline_) + time : " Pin baseline");
}

void BaselineBar::show_verdict() {
    if (!obstacle_.isEmpty()) {
        chip_->show_note("not compared", obstacle_);
    } else if (is_at_baseline_) {
        chip_->show_note("this is the baseline", "Each later version will run in turns with this one.");
    } else if (result_) {
        chip_->show_result(*result_, "baseline");
    } else {
        chip_->show_note("comparing with baseline…",
                         "Once it is measured, this version runs in turns with the baseline.");
    }
}

} // namespace lw
