#include "app/window/export/code/code_dialog.h"

#include "app/window/documents/document.h"
#include "app/window/export/code/code_form.h"
#include "app/window/export/code/file_preview.h"
#include "app/window/export/code/guidance.h"
#include "app/window/export/code/making.h"
#include "app/window/main_window.h"
#include "engine/base/cancel.h"
#include "engine/live/program.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QDesktopServices>
#include <QDir>
#include <QGuiApplication>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

#include <algorithm>

namespace lw {
namespace {

constexpr std::chrono::milliseconds field_pause{120};

/// Empty unless it is object code that this machine's linker cannot take.
QString foreign_machine(CodeFormat format, const ExportedCode& code) {
    if (format != CodeFormat::Object || code.files.empty()) {
        return {};
    }
    const Target& target = code.program->target;
    const Target& host = host_target();
    const bool is_ours = target.arch == host.arch && target.bits == host.bits && target.os == host.os;
    return is_ours ? QString() : QString::fromStdString(fmt::format("{}-{}-{}", target.arch, target.bits, target.os));
}

} // namespace

struct CodeDialog::Draft {
    std::vector<PreviewPage> pages;
    QString name;
    QString machine;
    /// Why there is no code, and why it could not be written.
    QString fault;
    QString refusal;
};

CodeDialog::CodeDialog(MainWindow& window)
    : QDialog(&window), window_(window), form_(new CodeChoiceForm), preview_(new FilePreview), sign_(new QLabel),
      status_(new QLabel), commands_(new QPlainTextEdit), copy_(new QPushButton("&Copy the Commands")),
      open_(new QPushButton("&Open the Folder")), export_(new QPushButton("&Export")),
      close_(new QPushButton("Close")) {
    setWindowTitle("Export Code");
    commands_->setObjectName("commands");
    commands_->setAccessibleName("The commands that build it");
    commands_->setReadOnly(true);
    commands_->setFont(code_font());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 18, 20, 16);
    layout->setSpacing(metrics::padding);
    layout->addWidget(form_);
    layout->addWidget(preview_, 1);
    layout->addLayout(make_status_row());
    layout->addWidget(commands_);
    layout->addLayout(make_buttons());
    resize(860, 600);

    typing_pause_.setSingleShot(true);
    connect(&typing_pause_, &QTimer::timeout, this, [this] { make(false); });
    connect(form_, &CodeChoiceForm::code_changed, this, &CodeDialog::outdate);
    connect(form_, &CodeChoiceForm::folder_changed, this, &CodeDialog::show_plan);
    connect(&window.link(), &LiveLink::submitted, this, &CodeDialog::outdate);
    connect(&window.document(), &Document::replaced, this, &QWidget::close);
    connect(this, &QDialog::finished, this, [this] {
        typing_pause_.stop();
        legwork_.cancel();
        remember();
    });
}

QLayout* CodeDialog::make_status_row() {
    status_->setObjectName("status");
    status_->setTextFormat(Qt::PlainText);
    status_->setWordWrap(true);
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* row = new QHBoxLayout;
    row->setSpacing(metrics::gap);
    row->addWidget(sign_, 0, Qt::AlignTop);
    row->addWidget(status_, 1);
    return row;
}

QLayout* CodeDialog::make_buttons() {
    auto* row = new QHBoxLayout;
    row->setSpacing(metrics::gap);
    for (QPushButton* button : {copy_, open_, close_, export_}) {
        button->setAutoDefault(false);
        row->addWidget(button);
    }
    row->insertStretch(2);
    export_->setObjectName("export");
    export_->setDefault(true);
    connect(copy_, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(commands_->toPlainText()); });
    connect(open_, &QPushButton::clicked, this, &CodeDialog::open_folder);
    connect(close_, &QPushButton::clicked, this, &QDialog::reject);
    connect(export_, &QPushButton::clicked, this, [this] { make(true); });
    return row;
}

void CodeDialog::offer(std::optional<CodeFormat> format) {
    if (!isVisible()) {
        const Document& document = window_.document();
        const CodeChoices& choices = window_.settings().code;
        document_ = document.path().isEmpty() ? document.name() : document.path();
        form_->set_choices(format.value_or(choices.format), choices.form, choices.documents.value(document_));
        preview_->set_pages({});
        set_writing(false);
        show();
        form_->setFocus();
        outdate();
    }
    raise();
    activateWindow();
}

bool CodeDialog::is_at_rest() const {
    return !typing_pause_.isActive() && !legwork_.is_running();
}

void CodeDialog::remember() {
    Settings settings = window_.settings();
    settings.code.format = form_->format();
    settings.code.form = form_->form();
    settings.code.documents[document_] = form_->typed();
    if (form_->typed() == CodeChoices::OfDocument()) {
        settings.code.documents.remove(document_);
    }
    if (settings.code != window_.settings().code) {
        window_.set_settings(settings);
    }
}

void CodeDialog::outdate() {
    if (!isVisible() || is_writing_) {
        return;
    }
    const QString path = window_.document().path();
    form_->set_surroundings(path.isEmpty() ? QDir::homePath() : QFileInfo(path).absolutePath(),
                            QString::fromStdString(window_.link().target().text));
    legwork_.cancel();
    typing_pause_.stop();
    if (form_->fault().isEmpty()) {
        typing_pause_.start(field_pause);
        show_plan();
    } else {
        show_draft({.fault = form_->fault()});
    }
}

void CodeDialog::make(bool writes) {
    typing_pause_.stop();
    const auto draft = std::make_shared<Draft>();
    const auto request = std::make_shared<const CodeRequest>(form_->request_for(window_.request()));
    const auto work = [draft, request, writes, options = window_.options(),
                       place = form_->place()](const std::stop_token& stop, const auto&) {
        const MadeCode made = make_code(*request, options, stop);
        *draft = {preview_of(made.code), QString::fromStdString(made.code.name),
                  foreign_machine(request->format, made.code), made.fault};
        throw_if_stopped(stop);
        try {
            if (writes && made.fault.isEmpty()) {
                write_exported(made.code, place.folder_for(draft->name).toStdString());
            }
        } catch (const DataError& error) {
            draft->refusal = as_sentence(error.what());
        }
    };
    legwork_.start(work, [this, draft, request, writes](const QString& fault) {
        set_writing(false);
        show_draft(fault.isEmpty() ? *draft : Draft{.fault = fault});
        if (!draft->refusal.isEmpty()) {
            say("x-circle-fill", &Theme::bad, "The export is not written. " + draft->refusal);
        } else if (writes && fault_.isEmpty()) {
            show_written(*request, *draft);
        }
    });
    if (writes) {
        remember();
        set_writing(true);
        show_plan();
    }
}

void CodeDialog::show_draft(const Draft& draft) {
    fault_ = draft.fault;
    if (fault_.isEmpty()) {
        form_->set_name_in_use(draft.name);
    }
    preview_->set_pages(draft.pages);
    show_plan();
}

void CodeDialog::show_plan() {
    for (QWidget* part : std::initializer_list<QWidget*>{commands_, copy_, open_}) {
        part->hide();
    }
    export_->setEnabled(!is_writing_ && (fault_.isEmpty() || !is_at_rest()));
    preview_->set_placeholder(is_at_rest() ? "There are no files to show." : "Making the code…");
    if (!is_at_rest()) {
        return say("hourglass-split", &Theme::muted, is_writing_ ? "Exporting…" : "Making the code…");
    }
    if (!fault_.isEmpty()) {
        return say("x-circle-fill", &Theme::bad, fault_);
    }
    const std::vector<PreviewPage>& pages = preview_->pages();
    const QDir folder(form_->folder());
    const auto there = std::ranges::count_if(pages, [&](const auto& page) { return folder.exists(page.title); });
    QString plan = QString("%1 will be written to %2.")
                       .arg(format_count(std::ranges::count_if(pages, &PreviewPage::is_file), "file"),
                            shortened_path(folder.path()));
    if (there > 0) {
        plan += QString(" It has %1 of them already, and only an earlier export's are replaced.").arg(there);
    }
    if (pages.back().is_file()) {
        say("info-circle", &Theme::muted, plan);
    } else {
        const bool warns = pages.back().kind == PreviewPage::Kind::Warnings;
        say(warns ? "exclamation-triangle" : "info-circle", warns ? &Theme::warn : &Theme::muted,
            plan + '\n' + pages.back().summary);
    }
}

void CodeDialog::show_written(const CodeRequest& request, const Draft& draft) {
    const QStringList commands = build_commands(request, draft.name, form_->folder());
    const QString advice =
        QString(" These commands build it%1:").arg(draft.machine.isEmpty() ? "" : " on " + draft.machine);
    say("check-circle-fill", &Theme::good,
        QString("The code is written to %1.%2").arg(shortened_path(form_->folder()), commands.isEmpty() ? "" : advice));
    commands_->setPlainText(commands.join('\n'));
    commands_->setFixedHeight(static_cast<int>(commands.size()) * commands_->fontMetrics().lineSpacing() + 14);
    commands_->setVisible(!commands.isEmpty());
    copy_->setVisible(!commands.isEmpty());
    open_->show();
}

void CodeDialog::say(const QString& icon_name, QColor Theme::* color, const QString& text) {
    sign_->setPixmap(icon(icon_name, color).pixmap(metrics::icon, metrics::icon));
    status_->setText(text);
    status_->setStyleSheet(color == &Theme::bad ? "color: " + theme().bad.name() : QString());
}

void CodeDialog::set_writing(bool writing) {
    if (std::exchange(is_writing_, writing) == writing) {
        return;
    }
    if (writing) {
        had_keyboard_ = focusWidget();
    }
    form_->setEnabled(!writing);
    export_->setEnabled(!writing);
    close_->setText(writing ? "Cancel" : "Close");
    if (!writing && had_keyboard_) {
        had_keyboard_->setFocus();
    }
}

void CodeDialog::open_folder() {
    if (!QDesktopServices::openUrl(QUrl::fromLocalFile(form_->folder()))) {
        say("x-circle-fill", &Theme::bad, "No program could be started to show " + form_->folder() + '.');
    }
}

} // namespace lw
