#include "app/window/history/comparison_window.h"

#include "app/window/bars/verdict_chip.h"
#include "app/window/links.h"
#include "engine/live/compare/compare.h"
#include "engine/live/project/request_files.h"
#include "views/common/panes/pane.h"
#include "views/common/text/format.h"
#include "views/compare/comparison_view.h"
#include "views/verdict/verdict.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace lw {
namespace {

QComboBox* make_version_box(const QString& name) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setMaxVisibleItems(20);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(20);
    return box;
}

QString version_choice(const VersionList& list, const VersionEntry& entry) {
    const Version& version = *entry.version;
    QStringList parts{version_name(version.number), format_time(version.run_ms)};
    if (version.number == list.baseline) {
        parts << "baseline";
    }
    if (&entry == list.best()) {
        parts << "best";
    }
    parts << (entry.changes.empty() ? version_remark(entry) : QString::fromStdString(version.summary));
    parts.removeAll(QString());
    return parts.join("  ·  ");
}

void fill_version_box(QComboBox& box, const VersionList& list, int chosen) {
    box.clear();
    for (auto entry = list.entries.rbegin(); entry != list.entries.rend(); ++entry) {
        box.addItem(version_choice(list, *entry), entry->version->number);
    }
    box.setCurrentIndex(box.findData(chosen));
}

QString comparison_figures(const ComparedResult& result, const Version& after) {
    QStringList parts{format_time(result.total.before_ms) + " → " + format_time(result.total.after_ms),
                      verdict_range(result.total),
                      format_count(result.rounds, "round") + " in turns at " +
                          QString::fromStdString(after.conditions.size) + (result.settled ? "" : ", so far")};
    parts.removeAll(QString());
    return parts.join("   ·   ");
}

} // namespace

ComparisonWindow::ComparisonWindow(QWidget* parent, SessionOptions options, SideWork& side_work)
    : QDialog(parent, Qt::Window), options_(std::move(options)), side_work_(side_work),
      before_(make_version_box("Earlier version")), after_(make_version_box("Later version")), chip_(new VerdictChip),
      figures_(new QLabel), again_(make_icon_button("arrow-repeat", "Run both again (F5)")), view_(new ComparisonView) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(make_heading());
    layout->addWidget(view_, 1);
    setMinimumSize(900, 400);
    resize((parent->size() * 0.88).boundedTo({1400, 820}));

    again_->setShortcut(Qt::Key_F5);
    connect(again_, &QToolButton::clicked, this, [this] { start(); });
    for (QComboBox* box : {before_, after_}) {
        connect(box, &QComboBox::activated, this, [this] {
            begin();
            start();
        });
    }
    connect(this, &QDialog::finished, this, &ComparisonWindow::stop);
}

QLayout* ComparisonWindow::make_heading() {
    QToolButton* swapper = make_icon_button("arrow-left-right", "Swap the two");
    connect(swapper, &QToolButton::clicked, this, &ComparisonWindow::swap);
    auto* boxes = new QHBoxLayout;
    boxes->addWidget(before_, 1);
    boxes->addWidget(swapper);
    boxes->addWidget(after_, 1);

    figures_->setTextFormat(Qt::PlainText);
    figures_->setProperty("role", "muted");
    figures_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* outcome = new QHBoxLayout;
    outcome->addWidget(chip_);
    outcome->addSpacing(4);
    outcome->addWidget(figures_, 1);
    outcome->addWidget(again_);

    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(metrics::padding, metrics::padding, metrics::padding, metrics::padding);
    heading->setSpacing(metrics::gap);
    heading->addLayout(boxes);
    heading->addLayout(outcome);
    return heading;
}

void ComparisonWindow::compare(const VersionList& list, int before, int after, const SharedComparison& known) {
    list_ = list;
    fill_version_box(*before_, list, before);
    fill_version_box(*after_, list, after);
    begin();
    start(known);
    show();
    raise();
    activateWindow();
    view_->bring_forward(&view_->pane(ComparisonView::Page::Stages));
    view_->current()->setFocus();
}

void ComparisonWindow::offer(int before, int after, const SharedComparison& result) {
    if (!isVisible() || is_settled_ || version_in(before_)->number != before || version_in(after_)->number != after) {
        return;
    }
    if (result->settled) {
        start(result);
    } else {
        show_result(*result, nullptr);
    }
}

std::shared_ptr<const Version> ComparisonWindow::version_in(const QComboBox* box) const {
    return list_.find(box->currentData().toInt())->version;
}

void ComparisonWindow::swap() {
    const int before = before_->currentIndex();
    before_->setCurrentIndex(after_->currentIndex());
    after_->setCurrentIndex(before);
    begin();
    start();
}

void ComparisonWindow::begin() {
    const std::shared_ptr<const Version> before = version_in(before_);
    const std::shared_ptr<const Version> after = version_in(after_);
    setWindowTitle(QString("From %1 to %2").arg(version_name(before->number), version_name(after->number)));
    view_->begin(version_name(before->number), version_name(after->number));
    view_->set_text(diff_sources(before->request, after->request));
}

void ComparisonWindow::stop() {
    run_++;
    stop_.request_stop();
}

void ComparisonWindow::start(const SharedComparison& known) {
    stop();
    is_settled_ = false;
    chip_->show_note("comparing…", {});
    figures_->clear();
    const auto work = [this, run = run_, known, options = options_, before = version_in(before_),
                       after = version_in(after_), &side = side_work_](const std::stop_token& stopped) {
        std::shared_ptr<const Explanation> explanation;
        const auto report = [&](const ComparedResult& result) {
            // Advice goes by the times, so it is made again from the last ones.
            if (!result.failure && (!explanation || result.settled)) {
                explanation = std::make_shared<Explanation>(explain_comparison(result, stopped));
            }
            side.post([this, run, result, explanation] {
                if (run == run_) {
                    show_result(result, explanation.get());
                }
            });
        };
        report(known ? *known : compare_versions(options, before->request, after->request, stopped, report));
    };
    stop_ = side_work_.run(work, [this, run = run_, known](const QString& fault) {
        if (run == run_ && !fault.isEmpty()) {
            show_failure(fault);
        } else if (run == run_ && !is_settled_) {
            start(known); // An edit came between.
        }
    });
}

void ComparisonWindow::show_result(const ComparedResult& result, const Explanation* explanation) {
    const QString before = version_name(version_in(before_)->number);
    if (result.failure) {
        return show_failure(failure_sentence(result, before, version_name(version_in(after_)->number)));
    }
    is_settled_ = result.settled;
    chip_->show_result(result, before);
    figures_->setText(comparison_figures(result, *version_in(after_)));
    view_->set_result(result, explanation, roster_of(*result.after.lowered));
}

void ComparisonWindow::show_failure(const QString& why) {
    is_settled_ = true;
    chip_->show_note("cannot compare", why);
    figures_->setText("Only their texts can be shown.");
    view_->explain_absence("exclamation-circle", "The two cannot run in turns", why);
}

void ComparisonWindow::paintEvent(QPaintEvent*) {
    QPainter(this).fillRect(rect(), theme().window);
}

} // namespace lw
