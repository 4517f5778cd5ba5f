#include "app/window/programs/output_feed.h"

#include "app/window/legwork.h"
#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "engine/live/programs/program_output.h"
#include "views/common/style/theme.h"
#include "views/output/output_view.h"

#include <QBoxLayout>
#include <QCheckBox>

#include <algorithm>

namespace lw {
namespace {

class OutputFeed : public QObject {
public:
    explicit OutputFeed(MainWindow& window)
        : QObject(&window.workbench()), window_(window), bench_(window.workbench()),
          whole_(new QCheckBox("Whole program")) {
        whole_->setToolTip("Also show what is printed after the chosen pipeline");
        auto* tools = new QWidget;
        auto* layout = new QHBoxLayout(tools);
        layout->setContentsMargins(0, 0, metrics::gap, 0);
        layout->addWidget(whole_);
        bench_.set_tools(PaneKind::Output, tools);

        const LiveLink& link = window.link();
        connect(&link, &LiveLink::submitted, this, [this] {
            legwork_.cancel();
            is_read_ = false;
        });
        connect(&link, &LiveLink::lowered, this,
                [this](const auto& result) { begin(result->printed, result->has_reports); });
        connect(&link, &LiveLink::measured, this, [this](const auto& result) { take_run(result->printed); });
        connect(&link, &LiveLink::failed, this, [this](const auto& result) {
            is_read_ ? take_run(result->printed) : begin(result->printed, result->has_reports);
        });
        connect(&bench_, &Workbench::results_forgotten, this, [this] {
            whole_->setChecked(false);
            begin({}, false);
        });
        connect(whole_, &QCheckBox::toggled, this, [this] { begin(printed_, has_reports_, of_run_); });
        show_text();
    }

private:
    /// What is shown stays until its successor is whole, so that typing does not make it jump.
    void begin(const std::string& printed, bool has_reports, const std::string& of_run = {}) {
        legwork_.cancel();
        printed_ = printed;
        has_reports_ = has_reports;
        of_run_ = of_run;
        is_read_ = true;
        const bool takes_work = has_reports || whole_->isChecked();
        if (!takes_work || of_host_.empty()) {
            of_host_ = printed_;
            show_text();
        }
        if (takes_work) {
            make_reports();
        }
    }

    void take_run(const std::string& printed) {
        if (printed != of_run_) {
            of_run_ = printed;
            show_text();
        }
    }

    void make_reports() {
        const auto text = std::make_shared<std::string>();
        const OutputExtent extent = whole_->isChecked() ? OutputExtent::Whole : OutputExtent::WithChosen;
        legwork_.start([text, extent, request = window_.request(), options = window_.options()](
                           const auto& stop, const auto&) { *text = program_output(request, options, extent, stop); },
                       [this, text](const QString& fault) {
                           of_host_ = fault.isEmpty() ? *text : printed_ + '[' + fault.toStdString() + "]\n";
                           show_text();
                       });
    }

    void show_text() {
        const std::string text = capped_output(whole_->isChecked() ? of_host_ : of_host_ + of_run_);
        bench_.view<OutputView>(PaneKind::Output).set_text(QString::fromStdString(text));
        Pane& pane = bench_.pane(PaneKind::Output);
        if (text.empty()) {
            pane.show_message("terminal", "Nothing is printed",
                              "The lines of printf, cout, print, print_loop_nest and traces appear here.");
        } else {
            pane.show_view();
        }
        const auto lines = std::ranges::count(text, '\n') + (text.empty() || text.ends_with('\n') ? 0 : 1);
        bench_.set_badge(PaneKind::Output, static_cast<int>(lines), &Theme::muted);
    }

    MainWindow& window_;
    Workbench& bench_;
    QCheckBox* whole_;
    /// What the latest revision's host code printed, without and with the reports, and what its run did.
    std::string printed_;
    std::string of_host_;
    std::string of_run_;
    bool has_reports_ = false;
    bool is_read_ = false;
    Legwork legwork_;
};

} // namespace

void feed_output(MainWindow& window) {
    new OutputFeed(window);
}

} // namespace lw
