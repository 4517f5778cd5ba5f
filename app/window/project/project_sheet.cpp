#include "app/window/project/project_sheet.h"

#include "engine/live/project/request_files.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>
#include <QStyle>
#include <QToolButton>

namespace lw {
namespace {

constexpr int sheet_margin = 16;
/// No command is longer, and the clipboard may hold anything.
constexpr qsizetype longest_offer = 20'000;

QLabel* make_sheet_label(const QString& text, const char* role) {
    auto* label = new QLabel(text);
    label->setProperty("role", role);
    return label;
}

QPlainTextEdit* make_code_box(const QString& name, const QString& example) {
    auto* box = new QPlainTextEdit;
    box->setAccessibleName(name);
    box->setObjectName(name);
    box->setFont(code_font());
    box->setPlaceholderText("such as " + example);
    box->setTabChangesFocus(true);
    return box;
}

QString as_code(const QString& words, const QColor& color) {
    return QString("<span style='font-family:\"JetBrains Mono\"; font-size:11px; color:%1'>%2</span>")
        .arg(color.name(), words.toHtmlEscaped());
}

QString report_heading(const QString& words, const QColor& color) {
    return QString("<p style='margin:8px 0 3px 0; font-weight:600; color:%1'>%2</p>").arg(color.name(), words);
}

QString report_on(const BuildCommand& command, const std::string& document) {
    const ProjectForm taken = ProjectForm::of(with_command({.path = document}, command));
    constexpr std::array<const char*, ProjectForm::field_count> names{"Sources",  "Folders",   "Macros",
                                                                      "Bindings", "Generator", "Target"};
    QString rows;
    for (size_t index = 0; index < names.size(); index++) {
        if (const QString& text = taken.texts.at(index); !text.isEmpty()) {
            rows += QString("<tr><td width='72' style='color:%1'>%2</td><td valign='middle'>%3</td></tr>")
                        .arg(theme().muted.name(), names.at(index),
                             as_code(QString(text).replace('\n', ' '), theme().text));
        }
    }
    QString html = rows.isEmpty()
                       ? report_heading("Nothing here is a source, a parameter or a target", theme().warn)
                       : report_heading("Taken", theme().good) + "<table cellspacing='0'>" + rows + "</table>";
    html += command.left_out.empty() ? "" : report_heading("Left out", theme().warn);
    for (const auto& [words, reason] : command.left_out) {
        html += QString("<p style='margin:0 0 5px 0'>%1<br><span style='color:%2'>%3</span></p>")
                    .arg(as_code(QString::fromStdString(words), theme().text), theme().muted.name(),
                         QString::fromStdString(reason).toHtmlEscaped());
    }
    return html;
}

} // namespace

ProjectSheet::ProjectSheet(QWidget* parent, Request request)
    : QDialog(parent), request_(std::move(request)), typed_(ProjectForm::of(request_)),
      pasted_(make_code_box("Build command", "./blur.generator -g blur -o bin target=host input.type=uint8 radius=3")),
      report_(new QLabel), pipeline_(new QLineEdit), target_(new QLineEdit), foot_(new QLabel),
      apply_(new QPushButton("Apply")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Project Settings for " + QFileInfo(QString::fromStdString(request_.path)).fileName());
    auto* columns = new QHBoxLayout;
    columns->setSpacing(2 * metrics::padding);
    columns->addLayout(make_field_column(), 1);
    columns->addLayout(make_paste_column(), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(sheet_margin, sheet_margin, sheet_margin, sheet_margin);
    layout->setSpacing(sheet_margin);
    layout->addLayout(columns, 1);
    layout->addLayout(make_foot());
    resize(900, 560);

    show_form(typed_);
    connect(pasted_, &QPlainTextEdit::textChanged, this, &ProjectSheet::follow_paste);
    // Return makes a new line in most of the fields.
    connect(new QShortcut(QKeySequence("Ctrl+Return"), this), &QShortcut::activated, apply_, &QPushButton::click);
}

QPlainTextEdit* ProjectSheet::add_list(QBoxLayout& column, Field field, const QString& caption, const QString& example,
                                       int lines) {
    QPlainTextEdit* list = make_code_box(QString(caption).remove('&'), example);
    list->setLineWrapMode(QPlainTextEdit::NoWrap);
    list->setMinimumHeight(metrics::control * 2);
    list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QLabel* label = make_sheet_label(caption, "muted");
    label->setBuddy(list);
    label->setFixedHeight(metrics::table_row);
    auto* head = new QHBoxLayout;
    head->addWidget(label, 1);
    if (field == Field::Sources || field == Field::IncludeFolders) {
        auto* add = new QToolButton;
        add->setText(field == Field::Sources ? "Add files…" : "Add a folder…");
        add->setProperty("role", "segment");
        connect(add, &QToolButton::clicked, this, [this, field] { browse(field); });
        head->addWidget(add);
    }
    column.addLayout(head);
    column.addWidget(list, lines);
    column.addSpacing(4);
    connect(list, &QPlainTextEdit::textChanged, this, &ProjectSheet::follow_typing);
    return list;
}

QLayout* ProjectSheet::make_field_column() {
    auto* column = new QVBoxLayout;
    column->setSpacing(2);
    column->addWidget(make_sheet_label("How the pipeline is built", "heading"));
    column->addSpacing(2);
    column->addWidget(make_sheet_label("One to a line. Paths start from the document's folder.", "muted"));
    column->addSpacing(6);
    lists_ = {add_list(*column, Field::Sources, "Further &sources", "../common/filters.cpp", 3),
              add_list(*column, Field::IncludeFolders, "&Include folders", "../include", 3),
              add_list(*column, Field::Defines, "&Macros", "TAPS=5", 3),
              add_list(*column, Field::Bindings, "&Bindings", "input.type=uint8", 4)};
    auto* row = new QHBoxLayout;
    row->setSpacing(metrics::gap);
    const auto add_line = [&](QLineEdit* line, const QString& caption, const QString& example) {
        QLabel* label = make_sheet_label(caption, "muted");
        label->setBuddy(line);
        label->setFixedHeight(metrics::table_row);
        line->setFont(code_font());
        line->setPlaceholderText(example);
        line->setObjectName(QString(caption).remove('&'));
        auto* cell = new QVBoxLayout;
        cell->setSpacing(2);
        cell->addWidget(label);
        cell->addWidget(line);
        row->addLayout(cell, 1);
        connect(line, &QLineEdit::textChanged, this, &ProjectSheet::follow_typing);
    };
    add_line(pipeline_, "&Generator, or pipeline's number", "the first");
    add_line(target_, "&Target", "host");
    column->addLayout(row);
    return column;
}

QLayout* ProjectSheet::make_paste_column() {
    QLabel* hint =
        make_sheet_label("&Paste a generator's or a compiler's command line, a piece of a Makefile, or CMake's "
                         "add_halide_library. It is read, never run.",
                         "muted");
    hint->setBuddy(pasted_);
    hint->setWordWrap(true);
    pasted_->setFixedHeight(150);
    report_->setObjectName("Report");
    report_->setTextFormat(Qt::RichText);
    report_->setWordWrap(true);
    report_->setAlignment(Qt::AlignTop);
    report_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* scroll = new QScrollArea;
    scroll->setWidget(report_);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    auto* column = new QVBoxLayout;
    column->setSpacing(4);
    column->addWidget(make_sheet_label("Or fill it in from your build", "heading"));
    column->addWidget(hint);
    column->addSpacing(4);
    column->addWidget(pasted_);
    column->addSpacing(6);
    column->addWidget(scroll, 1);
    return column;
}

QLayout* ProjectSheet::make_foot() {
    foot_->setObjectName("Foot");
    foot_->setTextFormat(Qt::PlainText);
    foot_->setWordWrap(true);
    auto* cancel = new QPushButton("Cancel");
    cancel->setAutoDefault(false);
    apply_->setDefault(true);
    apply_->setToolTip("Ctrl+Return");
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(apply_, &QPushButton::clicked, this, &QDialog::accept);
    auto* row = new QHBoxLayout;
    row->setSpacing(metrics::gap);
    row->addWidget(foot_, 1);
    row->addWidget(cancel);
    row->addWidget(apply_);
    return row;
}

QWidget* ProjectSheet::widget_of(Field field) const {
    const std::array<QWidget*, 7> widgets{lists_[0], lists_[1], lists_[2], lists_[3], pipeline_, target_, pasted_};
    return widgets.at(static_cast<size_t>(field));
}

void ProjectSheet::open_at(Field field) {
    open();
    widget_of(field)->setFocus();
}

void ProjectSheet::offer(const QString& text) {
    if (text.size() <= longest_offer && !read_build_command(text.toStdString(), request_.path).says_nothing()) {
        pasted_->setPlainText(text.trimmed());
        pasted_->selectAll();
    }
}

void ProjectSheet::browse(Field field) {
    const QString folder = QFileInfo(QString::fromStdString(request_.path)).absolutePath();
    QStringList paths =
        field == Field::Sources
            ? QFileDialog::getOpenFileNames(this, "Add Sources", folder, "C++ (*.cpp *.cc *.cxx);;All files (*)")
            : QStringList{QFileDialog::getExistingDirectory(this, "Add an Include Folder", folder)};
    paths.removeAll(QString());
    for (const QString& path : paths) {
        add_path(field, path);
    }
}

void ProjectSheet::add_path(Field field, const QString& path) {
    QPlainTextEdit* list = lists_.at(static_cast<size_t>(field));
    list->appendPlainText(QString::fromStdString(path_from_document(path.toStdString(), request_.path)));
    list->moveCursor(QTextCursor::End);
}

void ProjectSheet::suggest_folder(const QString& folder) {
    add_path(Field::IncludeFolders, folder);
    if (apply_->isEnabled()) {
        foot_->setText(QString("The missing file is in “%1”, so that has been added to the include folders.")
                           .arg(QString::fromStdString(path_from_document(folder.toStdString(), request_.path))));
        foot_->setStyleSheet("color: " + theme().good.name());
        apply_->setFocus();
    }
}

ProjectForm ProjectSheet::form() const {
    return {{lists_[0]->toPlainText(), lists_[1]->toPlainText(), lists_[2]->toPlainText(), lists_[3]->toPlainText(),
             pipeline_->text(), target_->text()}};
}

void ProjectSheet::show_form(const ProjectForm& form) {
    const QScopedValueRollback filling(is_filling_, true);
    for (size_t index = 0; index < lists_.size(); index++) {
        lists_.at(index)->setPlainText(form.texts.at(index));
        lists_.at(index)->moveCursor(QTextCursor::End);
        lists_.at(index)->horizontalScrollBar()->setValue(0);
    }
    pipeline_->setText(form.texts.at(static_cast<size_t>(Field::Pipeline)));
    target_->setText(form.texts.at(static_cast<size_t>(Field::Target)));
    check();
}

Request ProjectSheet::choices() const {
    Request request = request_;
    form().read_into(request);
    return request;
}

void ProjectSheet::follow_typing() {
    if (!is_filling_) {
        typed_ = form();
        check();
    }
}

void ProjectSheet::follow_paste() {
    const QString text = pasted_->toPlainText().trimmed();
    const BuildCommand command = read_build_command(text.toStdString(), request_.path);
    Request typed = request_;
    typed_.read_into(typed);
    show_form(command.says_nothing() ? typed_ : ProjectForm::of(with_command(typed, command)));
    report_->setText(text.isEmpty() ? QString() : report_on(command, request_.path));
}

void ProjectSheet::check() {
    Request request = request_;
    const std::optional<ProjectForm::Fault> fault = form().read_into(request);
    for (size_t index = 0; index < ProjectForm::field_count; index++) {
        QWidget* widget = widget_of(static_cast<Field>(index));
        widget->setProperty("invalid", fault && fault->field == static_cast<Field>(index));
        widget->style()->polish(widget);
    }
    const bool has_file = QFileInfo(QString::fromStdString(request_.path)).isAbsolute();
    foot_->setText(fault ? fault->words
                   : has_file
                       ? "All but the target is remembered with the document. Nothing is written beside your files."
                       : "Once the document is saved, all but the target is remembered with it.");
    foot_->setStyleSheet("color: " + (fault ? theme().bad : theme().faint).name());
    apply_->setEnabled(!fault);
}

} // namespace lw
