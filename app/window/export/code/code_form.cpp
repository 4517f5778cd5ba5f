#include "app/window/export/code/code_form.h"

#include "app/window/export/code/guidance.h"
#include "app/window/target/target_field.h"
#include "engine/export/code/words/code_words.h"
#include "views/common/panes/segments.h"
#include "views/common/style/fonts.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

namespace lw {
namespace {

constexpr int choice_height = 28;

QLineEdit* make_code_field(const char* name) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setFont(code_font());
    return field;
}

QLabel* make_note(const QString& text = {}) {
    auto* note = new QLabel(text);
    note->setProperty("role", "faint");
    return note;
}

} // namespace

QString ExportPlace::folder_for(const QString& function) const {
    // Two formats in one folder would replace each other's header and CMakeLists.txt.
    QString path = typed.isEmpty() ? function + '-' + QString::fromUtf8(words_for(format).word) : typed;
    if (path == "~" || path.startsWith("~/")) {
        path.replace(0, 1, QDir::homePath());
    }
    return QDir::cleanPath(QDir(base).absoluteFilePath(path));
}

CodeChoiceForm::CodeChoiceForm()
    : grid_(new QGridLayout(this)), formats_(new Segments("Format", choice_height)),
      forms_(new Segments("Form", choice_height)), name_(make_code_field("name")), target_(make_code_field("target")),
      folder_(make_code_field("folder")) {
    formats_->setObjectName("format");
    forms_->setObjectName("form");
    for (const FormatWords& words : code_formats) {
        formats_->add(static_cast<int>(words.format), QString::fromUtf8(words.title));
    }
    for (const FormWords& words : code_forms) {
        forms_->add(static_cast<int>(words.form), QString::fromUtf8(words.title));
    }
    auto* choose = new QPushButton("C&hoose…");
    choose->setAutoDefault(false);
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(metrics::padding);
    grid_->setVerticalSpacing(metrics::gap);
    grid_->setColumnStretch(2, 1);
    setFocusProxy(formats_);

    add_row("&Format", formats_);
    grid_->addWidget(format_note_ = make_note(), grid_->rowCount(), 1, 1, 3);
    add_row("Fo&rm", forms_, form_note_ = make_note());
    add_row("Fu&nction", name_, make_note("It names the files too, and may have a namespace, as in filters::blur."));
    add_row("&Target", target_, make_note("The window's, unless you write another, such as arm-64-linux."));
    add_row("Fol&der", folder_);
    grid_->addWidget(folder_, grid_->rowCount() - 1, 1, 1, 2);
    grid_->addWidget(choose, grid_->rowCount() - 1, 3);

    const auto change_code = [this] {
        follow_choices();
        emit code_changed();
    };
    connect(formats_, &Segments::chosen, this, change_code);
    connect(forms_, &Segments::chosen, this, change_code);
    connect(name_, &QLineEdit::textEdited, this, change_code);
    connect(target_, &QLineEdit::textEdited, this, change_code);
    connect(folder_, &QLineEdit::textEdited, this, &CodeChoiceForm::folder_changed);
    connect(choose, &QPushButton::clicked, this, &CodeChoiceForm::pick_folder);
}

void CodeChoiceForm::add_row(const QString& title, QWidget* field, QWidget* beside) {
    const int row = grid_->rowCount();
    auto* label = new QLabel(title);
    label->setProperty("role", "muted");
    label->setBuddy(field);
    grid_->addWidget(label, row, 0);
    grid_->addWidget(field, row, 1, 1, beside ? 1 : 3);
    if (beside) {
        grid_->addWidget(beside, row, 2, 1, 2);
    }
}

void CodeChoiceForm::set_choices(CodeFormat format, CodeForm form, const CodeChoices::OfDocument& own) {
    formats_->set_current(static_cast<int>(format));
    forms_->set_current(static_cast<int>(form));
    name_->setText(own.name);
    target_->setText(own.target);
    folder_->setText(own.folder);
    name_in_use_ = "NAME";
    name_->setPlaceholderText("The pipeline's name");
    follow_choices();
}

CodeFormat CodeChoiceForm::format() const {
    return static_cast<CodeFormat>(formats_->current());
}

CodeForm CodeChoiceForm::form() const {
    return static_cast<CodeForm>(forms_->current());
}

CodeChoices::OfDocument CodeChoiceForm::typed() const {
    return {name_->text().trimmed(), target_->text().trimmed(), folder_->text().trimmed()};
}

void CodeChoiceForm::set_surroundings(const QString& base, const QString& target) {
    base_ = base;
    target_->setPlaceholderText(target);
    follow_choices();
}

void CodeChoiceForm::set_name_in_use(const QString& name) {
    name_in_use_ = name;
    if (typed().name.isEmpty()) {
        name_->setPlaceholderText(name);
    }
    follow_choices();
}

CodeRequest CodeChoiceForm::request_for(Request document) const {
    if (!typed().target.isEmpty()) {
        document.target = typed().target.toStdString();
    }
    return {.document = std::move(document),
            .format = format(),
            .form = format() == CodeFormat::Spirv ? CodeForm::Library : form(),
            .name = typed().name.toStdString()};
}

void CodeChoiceForm::pick_folder() {
    auto* dialog =
        new QFileDialog(this, "Choose the Folder for the Code", QFileInfo(folder()).isDir() ? folder() : base_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        folder_->setText(shortened_path(path));
        emit folder_changed();
    });
    dialog->open();
}

void CodeChoiceForm::follow_choices() {
    const bool has_host_code = format() != CodeFormat::Spirv;
    format_note_->setText(about(format()));
    forms_->setEnabled(has_host_code);
    form_note_->setText(has_host_code ? about(form()) : "SPIR-V has no host code, and so no forms.");
    folder_->setPlaceholderText(shortened_path(ExportPlace{base_, {}, format()}.folder_for(name_in_use_)));

    const std::string name = typed().name.toStdString();
    const std::string target = typed().target.toStdString();
    const std::string name_fault = name.empty() ? "" : fault_in_function_name(name).value_or("");
    const std::string target_fault = target.empty() ? "" : parse_target(target).error;
    mark_invalid(*name_, !name_fault.empty());
    mark_invalid(*target_, !target_fault.empty());
    fault_ = as_sentence(name_fault.empty() ? target_fault : name_fault);
}

} // namespace lw
