#include "app/window/history/sweep_window.h"

#include "app/window/bars/top_bar.h"
#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "views/editor/code_edit.h"
#include "views/sweep/sweep_plot.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>

#include <algorithm>
#include <tuple>

namespace lw {
namespace {

QLabel* add_captioned(QBoxLayout& row, const QString& caption, QWidget* control, int stretch = 0) {
    auto* label = new QLabel(caption);
    label->setProperty("role", "muted");
    label->setBuddy(control);
    control->setAccessibleName(QString(caption).remove('&'));
    row.addWidget(label);
    row.addWidget(control, stretch);
    return label;
}

QBoxLayout* make_padded_row() {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(metrics::padding, 10, metrics::padding, 10);
    row->setSpacing(metrics::gap);
    return row;
}

} // namespace

SweepWindow::SweepWindow(MainWindow& window, SideWork& side_work)
    : QDialog(&window), window_(window), side_work_(side_work), subject_box_(new QComboBox), from_(new QLineEdit),
      to_(new QLineEdit), step_(new QLineEdit), run_button_(new QPushButton), plot_(new SweepPlot),
      pane_(new Pane(plot_)), status_(new QLabel), take_button_(new QPushButton) {
    setWindowTitle("Sweep");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(make_form());
    layout->addWidget(pane_, 1);
    layout->addLayout(make_foot());
    resize(840, 460);

    connect(subject_box_, &QComboBox::activated, this, &SweepWindow::choose_subject);
    for (QLineEdit* field : {from_, to_, step_}) {
        connect(field, &QLineEdit::returnPressed, this, &SweepWindow::start);
    }
    connect(run_button_, &QPushButton::clicked, this, [this] { is_running_ ? stop() : start(); });
    connect(take_button_, &QPushButton::clicked, this, [this] {
        take(static_cast<int>(*plot_->sweep().best));
        accept();
    });
    connect(plot_, &SweepPlot::taken, this, &SweepWindow::take);
    connect(plot_, &SweepPlot::pointed_at, this, [this](int index) {
        pointed_ = index;
        show_state();
    });
    connect(&window.workbench().sources(), &SourceTabs::edited, this, &SweepWindow::show_state);
    connect(this, &QDialog::finished, this, &SweepWindow::stop);
}

QLayout* SweepWindow::make_form() {
    QBoxLayout* row = make_padded_row();
    subject_box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    subject_box_->setMinimumContentsLength(24);
    add_captioned(*row, "&Vary", subject_box_, 1);
    add_captioned(*row, "&from", from_);
    add_captioned(*row, "&to", to_);
    step_caption_ = add_captioned(*row, "&step", step_);
    step_->setFixedWidth(48);
    run_button_->setFixedWidth(64);
    run_button_->setAutoDefault(false);
    row->addWidget(run_button_);
    return row;
}

QLayout* SweepWindow::make_foot() {
    QBoxLayout* row = make_padded_row();
    status_->setTextFormat(Qt::PlainText);
    status_->setWordWrap(true);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    status_->setFixedHeight(32);
    take_button_->setProperty("role", "primary");
    take_button_->setAutoDefault(false);
    auto* close_button = new QPushButton("Close");
    close_button->setAutoDefault(false);
    connect(close_button, &QPushButton::clicked, this, &QDialog::reject);
    row->addWidget(status_, 1);
    row->addWidget(take_button_);
    row->addWidget(close_button);
    return row;
}

Span SweepWindow::cursor_place() const {
    const SourceTabs::Tab& tab = window_.workbench().sources().front();
    const auto byte = static_cast<uint32_t>(tab.code().text().left(tab.code().textCursor().position()).toUtf8().size());
    const std::vector<FileId> ids = SourceTabs::as_read(tab, *version_->sources).ids;
    return ids.empty() ? Span() : Span{ids.front(), byte, byte};
}

void SweepWindow::open_on(const std::shared_ptr<const LoweredResult>& version) {
    version_ = version;
    list_subjects(cursor_place());
    choose_subject(likeliest_subject());
    show();
    raise();
    activateWindow();
}

void SweepWindow::set_version(const std::shared_ptr<const LoweredResult>& version) {
    if (!isVisible()) {
        return;
    }
    const int index = subject_box_->currentIndex();
    const SweepSubject chosen = index < 0 ? SweepSubject() : subjects_[index];
    version_ = version;
    list_subjects(chosen.kind == SweepSubject::Kind::Number ? chosen.factor.span : cursor_place());
    const auto same = std::ranges::find_if(subjects_, [&](const SweepSubject& any) { return any.is_same(chosen); });
    subject_box_->setCurrentIndex(same == subjects_.end() ? -1 : static_cast<int>(same - subjects_.begin()));
    show_state();
}

void SweepWindow::list_subjects(Span cursor) {
    subjects_ = sweep_subjects(*version_, cursor);
    subject_box_->clear();
    for (const SweepSubject& subject : subjects_) {
        subject_box_->addItem(QString::fromStdString(subject.factor.label));
    }
}

int SweepWindow::likeliest_subject() const {
    const Selected& selected = window_.selection().current();
    const Span cursor = cursor_place();
    const bool cursor_counts = window_.focusWidget() == &window_.workbench().sources().front().code();
    const auto claim = [&](const SweepSubject& subject) {
        const Span span = subject.factor.span;
        const bool is_at_cursor =
            span && span.file == cursor.file && span.begin <= cursor.begin && cursor.begin <= span.end;
        const bool is_in_selection = span && span.file == selected.span.file && selected.span.begin <= span.begin &&
                                     span.end <= selected.span.end;
        return std::tuple(cursor_counts && is_at_cursor, is_in_selection,
                          selected.stage && find_stage(*version_->pipeline, subject.factor.stage) == selected.stage);
    };
    return subjects_.empty() ? -1
                             : static_cast<int>(std::ranges::max_element(subjects_, {}, claim) - subjects_.begin());
}

void SweepWindow::choose_subject(int index) {
    subject_box_->setCurrentIndex(index);
    if (index >= 0) {
        const bool is_size = subjects_[index].kind == SweepSubject::Kind::Size;
        const SweepRange range = usual_range(subjects_[index]);
        from_->setText(range.from);
        to_->setText(range.to);
        from_->setFixedWidth(is_size ? 124 : 60);
        to_->setFixedWidth(is_size ? 124 : 60);
        step_->setText(range.step);
        step_->setPlaceholderText(is_size ? "" : "×2");
        step_caption_->setText(is_size ? "&sizes" : "&step");
    }
    start();
}

void SweepWindow::stop() {
    run_++;
    stop_.request_stop();
    is_running_ = false;
    show_state();
}

void SweepWindow::start() {
    plot_->set_sweep(std::make_shared<Sweep>());
    pointed_ = -1;
    stop();
    if (subject_box_->currentIndex() < 0) {
        return pane_->show_message("graph-down", "Nothing is chosen to vary",
                                   "A sweep takes the factor of a split, the number at the cursor, or the size.");
    }
    const SweepSubject& subject = subjects_[subject_box_->currentIndex()];
    const SweepRange range{from_->text().trimmed(), to_->text().trimmed(), step_->text().trimmed()};
    if (const QString fault = range_fault(subject, range); !fault.isEmpty()) {
        return pane_->show_message("exclamation-circle", "This range cannot be swept", fault);
    }
    const auto work = [this, run = run_, version = version_, subject, range, options = window_.options(),
                       &side = side_work_](const std::stop_token& stopped) {
        const auto report = [&](const Sweep& sweep) {
            side.post([this, run, shared = std::make_shared<const Sweep>(sweep)] {
                if (run == run_) {
                    show_sweep(shared);
                }
            });
        };
        const Sweep plan = plan_sweep(*version, subject, range, stopped);
        report(plan);
        report(run_sweep(options, plan, stopped, report));
    };
    origin_ = version_->request;
    is_running_ = true;
    pane_->show_message("stopwatch", "Waiting for the document's own runs to end…");
    stop_ = side_work_.run(work, [this, run = run_](const QString& fault) {
        if (run == run_) {
            stop();
            if (!fault.isEmpty()) {
                pane_->show_message("exclamation-circle", "The sweep failed", fault);
            }
        }
    });
    show_state();
}

void SweepWindow::show_sweep(const std::shared_ptr<const Sweep>& sweep) {
    plot_->set_sweep(sweep);
    if (plot_->isHidden()) {
        pane_->show_view();
        if (!qobject_cast<QLineEdit*>(focusWidget())) {
            plot_->setFocus();
        }
    }
    show_state();
}

bool SweepWindow::is_of_document() const {
    const auto is_now = [&](const SweepPoint& point) { return window_.is_at(point.request); };
    return window_.is_at(origin_) || std::ranges::any_of(plot_->sweep().points, is_now);
}

int SweepWindow::present_point() const {
    const Sweep& sweep = plot_->sweep();
    const auto found = std::ranges::find_if(sweep.points, [&](const SweepPoint& point) {
        return window_.is_at(point.request) &&
               (sweep.kind == Sweep::Kind::Factor || version_->parameters.outputs.empty() ||
                point.request.size.shape == version_->parameters.outputs.front().shape);
    });
    return found == sweep.points.end() ? -1 : static_cast<int>(found - sweep.points.begin());
}

QString SweepWindow::outcome() const {
    const Sweep& sweep = plot_->sweep();
    if (sweep.points.empty()) {
        return {};
    }
    if (!is_of_document()) {
        return "The source has changed since. Run the sweep again.";
    }
    if (pointed_ >= 0 && pointed_ < std::ssize(sweep.points)) {
        return describe_point(sweep, pointed_);
    }
    if (is_running_) {
        return "Measuring the values in turns…";
    }
    if (!sweep.settled) {
        return "It was stopped, so these times are rough.";
    }
    if (!sweep.best) {
        return describe_point(sweep, 0);
    }
    const int present = present_point();
    return describe_point(sweep, present < 0 ? *sweep.best : present) + ". A click takes a value.";
}

void SweepWindow::show_state() {
    const Sweep& sweep = plot_->sweep();
    if (!isVisible() && !is_running_) {
        return;
    }
    if (!is_running_ && pane_->message().endsWith(u'…')) {
        pane_->show_message("stop-circle", "The sweep was stopped", "Run starts it again.");
    }
    const bool is_usable = is_of_document();
    const int present = present_point();
    plot_->set_present(present);
    plot_->setEnabled(is_usable);
    pane_->set_stale(!is_usable);
    status_->setText(outcome());
    run_button_->setText(is_running_ ? "St&op" : "&Run");
    const bool can_gain = sweep.best && (present < 0 || !is_as_good_as_best(sweep, present));
    take_button_->setVisible(is_usable && can_gain && sweep.kind == Sweep::Kind::Factor);
    if (sweep.best) {
        take_button_->setText("T&ake " + QString::fromStdString(sweep.points[*sweep.best].label));
    }
    update();
}

void SweepWindow::take(int index) {
    const Request request = plot_->sweep().points[index].request;
    if (plot_->sweep().kind == Sweep::Kind::Size) {
        window_.top_bar().size_box().set_choice(request.size);
        window_.submit();
    } else {
        window_.take_source(request);
    }
}

void SweepWindow::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().window);
    painter.fillRect(pane_->geometry().adjusted(0, -1, 0, 1), theme().line);
    if (is_running_) {
        painter.fillRect(0, pane_->y() - 2, qRound(plot_->sweep().progress * width()), 2, theme().accent);
    }
}

} // namespace lw
