#include "app/window/confirm/confirm_dialog.h"

#include "app/confirm/confirm_words.h"
#include "app/window/documents/document.h"
#include "app/window/main_window.h"
#include "engine/live/compare/entrant.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"
#include "views/common/text/sentence.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

namespace lw {
namespace {

constexpr int text_width = 600;

QLabel* make_plain_label(const QString& text, const char* role) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    return label;
}

QLabel* make_paragraph(const char* name, const char* role, int width) {
    QLabel* label = make_plain_label({}, role);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setFixedWidth(width);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLayout* make_native_warning() {
    auto* sign = new QLabel;
    sign->setPixmap(icon("exclamation-triangle", &Theme::warn).pixmap(16, 16));
    QLabel* words = make_paragraph("warning", "", text_width - 24);
    words->setText("This runs the file as native code, with your rights: it can read and change your files. "
                   "Confirm only code that you would build and run yourself.");
    auto* row = new QHBoxLayout;
    row->setSpacing(metrics::gap);
    row->addWidget(sign, 0, Qt::AlignTop);
    row->addWidget(words);
    return row;
}

QLabel* make_time_label(double ms, double spread) {
    auto* label = new QLabel(QString("<span style='font-size:16px; font-weight:600'>%1</span> "
                                     "<span style='color:%2'>±%3%</span>")
                                 .arg(format_time(ms), theme().faint.name(), QString::number(qRound(100 * spread))));
    label->setTextFormat(Qt::RichText);
    return label;
}

QWidget* make_outcome_table() {
    auto* table = new QFrame;
    table->setObjectName("table");
    table->setStyleSheet(QString("#table { background: %1; border: 1px solid %2; border-radius: 4px; }")
                             .arg(theme().pane.name(), theme().line.name()));
    auto* grid = new QGridLayout(table);
    grid->setContentsMargins(metrics::padding, metrics::padding, metrics::padding, metrics::padding);
    grid->setVerticalSpacing(metrics::gap);
    for (int column = 0; const char* title : {"Version", "Halide", "Loopwright", "Result"}) {
        grid->setColumnStretch(column, column == 0 ? 2 : 3);
        grid->addWidget(make_plain_label(title, "faint"), 0, column++);
    }
    return table;
}

} // namespace

ConfirmDialog::ConfirmDialog(MainWindow& window)
    : QDialog(&window), window_(window), purpose_(make_paragraph("purpose", "muted", text_width)),
      halide_(make_paragraph("halide", "muted", text_width - 140)), choose_(new QPushButton("Choose &Folder…")),
      status_(make_paragraph("status", "", text_width)), busy_(new QProgressBar), printed_(new QPlainTextEdit),
      go_(new QPushButton("&Build and Run")), close_(new QPushButton("Close")) {
    setWindowTitle("Confirm with Halide");
    busy_->setRange(0, 0);
    busy_->setTextVisible(false);
    busy_->setFixedHeight(3);
    printed_->setReadOnly(true);
    printed_->setAccessibleName("What the compiler and Halide printed");
    printed_->setFont(code_font(11));
    printed_->setLineWrapMode(QPlainTextEdit::NoWrap);
    printed_->setFixedSize(text_width, 200);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(go_, QDialogButtonBox::AcceptRole);
    buttons->addButton(close_, QDialogButtonBox::RejectRole);
    go_->setObjectName("go");
    close_->setObjectName("close");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 18, 20, 16);
    layout->setSpacing(metrics::padding);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(purpose_);
    layout->addLayout(make_native_warning());
    layout->addLayout(make_toolchain_row());
    for (QWidget* part : std::initializer_list<QWidget*>{status_, busy_, printed_, buttons}) {
        layout->addWidget(part);
    }
    connect(go_, &QPushButton::clicked, this, &ConfirmDialog::start);
    connect(close_, &QPushButton::clicked, this, [this] { is_working_ ? stop() : reject(); });
    connect(this, &QDialog::finished, this, &ConfirmDialog::stop);

    LiveLink* link = &window.link();
    connect(link, &LiveLink::compared, this, [this](const auto& result) {
        baseline_ = result->failure ? std::nullopt : std::optional(result->before.lowered->request);
    });
    side_work_.emplace(*link);
    connect(link, &LiveLink::baseline_changed, this, [this, link] {
        baseline_.reset();
        side_work_->set_has_baseline(link->has_baseline());
    });
}

QLayout* ConfirmDialog::make_toolchain_row() {
    choose_->setAutoDefault(false);
    connect(choose_, &QPushButton::clicked, this, &ConfirmDialog::pick_folder);
    auto* row = new QHBoxLayout;
    row->addWidget(halide_);
    row->addStretch();
    row->addWidget(choose_, 0, Qt::AlignTop);
    return row;
}

void ConfirmDialog::offer() {
    purpose_->setText(QString("Builds %1%2 with your own Halide and compiler, runs %3 on the present inputs and size, "
                              "and compares times and results with Loopwright's.")
                          .arg(window_.document().name(), window_.link().has_baseline() ? " and its baseline" : "",
                               window_.link().has_baseline() ? "both" : "it"));
    busy_->setStyleSheet(
        QString("QProgressBar { border: none; background: %1; } QProgressBar::chunk { background: %2; }")
            .arg(theme().line.name(), theme().accent.name()));
    clear_outcome();
    look_for_halide();
    open();
}

void ConfirmDialog::look_for_halide() {
    try {
        toolchain_ = find_toolchain(folder_.toStdString());
        halide_->setText(QString::fromStdString(fmt::format("{} in {}\nCompiler: {}", toolchain_->title(),
                                                            toolchain_->root.string(), toolchain_->compiler.front())));
        halide_->setStyleSheet({});
    } catch (const DataError& error) {
        toolchain_.reset();
        halide_->setText(as_sentence(error.what()));
        halide_->setStyleSheet("color: " + theme().bad.name());
    }
    set_working(false);
}

void ConfirmDialog::pick_folder() {
    auto* dialog = new QFileDialog(this, "Choose Halide's Folder", toolchain_ ? toolchain_->root.c_str() : "");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setFilter(dialog->filter() | QDir::Hidden);
    connect(dialog, &QFileDialog::fileSelected, this, &ConfirmDialog::choose_folder);
    dialog->open();
}

void ConfirmDialog::choose_folder(const QString& folder) {
    const QString before = std::exchange(folder_, folder);
    clear_outcome();
    look_for_halide();
    if (!toolchain_) {
        folder_ = before;
        return;
    }
    try {
        remember_halide_folder(folder.toStdString());
    } catch (const DataError& error) {
        show_status("The folder holds until the window closes: " + QString(error.what()), true);
    }
}

void ConfirmDialog::start() {
    clear_outcome();
    set_working(true);
    show_status("Waiting for the live measurement to end…");
    // Only then is it known whether the baseline can run.
    stop_ = side_work_->run([](const std::stop_token&) {},
                            [this, run = ++run_](const QString&) {
                                if (run == run_) {
                                    start_at_rest();
                                }
                            });
}

void ConfirmDialog::start_at_rest() {
    const auto outcome = std::make_shared<std::optional<Confirmation>>();
    const auto work = [this, run = run_, outcome, options = window_.options(),
                       request =
                           ConfirmRequest{window_.request(), baseline_, *toolchain_}](const std::stop_token& stopped) {
        const auto progress = [&](const std::string& step) {
            side_work_->post([this, run, step] {
                if (run == run_) {
                    show_status(QString::fromStdString(step) + "…");
                }
            });
        };
        try {
            *outcome = confirm_with_halide(options, request, stopped, progress);
        } catch (const VersionFailed& failed) {
            throw DataError("it must first run in Loopwright: " + first_error(*failed.failure));
        }
    };
    stop_ = side_work_->run(work, [this, run = run_, outcome](const QString& fault) {
        if (run != run_) {
            return;
        }
        set_working(false);
        if (*outcome) {
            show_outcome(**outcome);
        } else {
            show_status(fault.isEmpty() ? "Stopped, since the text has changed." : as_sentence(fault.toStdString()),
                        true);
        }
    });
}

void ConfirmDialog::stop() {
    run_++;
    stop_.request_stop();
    set_working(false);
    show_status("Stopped.");
}

void ConfirmDialog::set_working(bool working) {
    is_working_ = working;
    busy_->setVisible(working);
    choose_->setEnabled(!working);
    go_->setEnabled(!working && toolchain_);
    go_->setDefault(go_->isEnabled());
    close_->setText(working ? "Stop" : "Close");
    close_->setAutoDefault(false);
    (go_->isEnabled() ? go_ : working ? close_ : choose_)->setFocus();
}

void ConfirmDialog::clear_outcome() {
    delete std::exchange(table_, nullptr);
    printed_->hide();
    show_status({});
}

void ConfirmDialog::show_outcome(const Confirmation& confirmation) {
    table_ = make_outcome_table();
    QString printed;
    if (confirmation.baseline) {
        add_version_row("Baseline", *confirmation.baseline);
        printed = QString::fromStdString(confirmation.baseline->printed);
    }
    add_version_row("Current", confirmation.current);
    auto* grid = static_cast<QGridLayout*>(table_->layout());
    QLabel* conditions = make_paragraph("conditions", "faint", text_width - 3 * metrics::padding);
    conditions->setText(QString::fromStdString(conditions_words(confirmation)));
    grid->addWidget(conditions, grid->rowCount(), 0, 1, -1);
    auto* column = static_cast<QVBoxLayout*>(layout());
    column->insertWidget(column->indexOf(status_), table_);

    QStringList sentences;
    std::ranges::transform(conclusions(confirmation), std::back_inserter(sentences), QString::fromStdString);
    if (!confirmation.baseline && window_.link().has_baseline()) {
        sentences << "The baseline is left out, since it cannot run on these inputs.";
    }
    show_status(sentences.join('\n'));
    printed_->setPlainText(printed + QString::fromStdString(confirmation.current.printed));
    printed_->setVisible(!printed_->document()->isEmpty());
    close_->setFocus();
}

void ConfirmDialog::add_version_row(const QString& name, const ConfirmedVersion& version) {
    auto* grid = static_cast<QGridLayout*>(table_->layout());
    const int row = grid->rowCount();
    const bool agrees = version.is_confirmed();
    QLabel* finding = make_plain_label((agrees ? "✓ " : "✗ ") + QString::fromStdString(finding_words(version)), "");
    finding->setObjectName(name);
    finding->setStyleSheet("color: " + (agrees ? theme().good : theme().bad).name());
    grid->addWidget(make_plain_label(name, ""), row, 0);
    grid->addWidget(version.failure.empty() ? make_time_label(version.halide_ms, version.halide_spread)
                                            : make_plain_label("–", "faint"),
                    row, 1);
    grid->addWidget(make_time_label(version.our_ms, version.our_spread), row, 2);
    grid->addWidget(finding, row, 3);
}

void ConfirmDialog::show_status(const QString& text, bool is_fault) {
    status_->setText(text);
    status_->setStyleSheet(is_fault ? "color: " + theme().bad.name() : QString());
    status_->setVisible(!text.isEmpty());
}

} // namespace lw
