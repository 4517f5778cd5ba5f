#include "app/window/dialogs.h"

#include "views/common/style/icons.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

namespace lw {
namespace {

int run_message(QWidget* parent, const QIcon& sign, const QString& heading, const QString& detail,
                QMessageBox::StandardButtons buttons, QMessageBox::StandardButton preferred) {
    QMessageBox box(QMessageBox::NoIcon, "Loopwright", {}, buttons, parent);
    box.setTextFormat(Qt::RichText);
    box.setText(QString("<p style='font-size:13px; font-weight:600'>%1</p><p style='color:%2'>%3</p>")
                    .arg(heading.toHtmlEscaped(), theme().muted.name(), detail.toHtmlEscaped()));
    box.setIconPixmap(sign.pixmap(QSize(28, 28), parent->devicePixelRatioF()));
    box.setDefaultButton(preferred);
    box.layout()->setContentsMargins(20, 18, 20, 16);
    if (QAbstractButton* discard = box.button(QMessageBox::Discard)) {
        discard->setText("&Don't Save");
    }
    return box.exec();
}

QIcon warning_sign() {
    return icon("exclamation-triangle", &Theme::warn);
}

} // namespace

SaveAnswer ask_to_save(QWidget* parent, const QString& name) {
    const int answer = run_message(parent, warning_sign(), QString("Save the changes to %1?").arg(name),
                                   "They will be lost if you don't.",
                                   QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    if (answer == QMessageBox::Save) {
        return SaveAnswer::Save;
    }
    return answer == QMessageBox::Discard ? SaveAnswer::Discard : SaveAnswer::Cancel;
}

bool confirm_replacing_bytes(QWidget* parent, const QString& name) {
    return run_message(parent, warning_sign(), QString("%1 has bytes that are not valid Unicode").arg(name),
                       "The editor shows them as \uFFFD, and saving replaces them with that character.",
                       QMessageBox::Save | QMessageBox::Cancel, QMessageBox::Cancel) == QMessageBox::Save;
}

bool confirm_clearing_history(QWidget* parent, const QString& name, const QString& versions) {
    return run_message(parent, warning_sign(), QString("Clear the history of %1?").arg(name),
                       QString("It holds %1, and cannot be brought back.").arg(versions),
                       QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Cancel) == QMessageBox::Yes;
}

void report_failure(QWidget* parent, const QString& heading, const QString& cause) {
    run_message(parent, icon("x-circle", &Theme::bad), heading, cause, QMessageBox::Ok, QMessageBox::Ok);
}

void show_about(QWidget* parent) {
    run_message(parent, QApplication::windowIcon(), "Loopwright " LOOPWRIGHT_WINDOW_VERSION,
                "A workbench for tuning and learning the loop schedules of Halide pipelines.", QMessageBox::Ok,
                QMessageBox::Ok);
}

std::optional<QString> ask(QWidget* parent, const Question& question) {
    QDialog dialog(parent);
    dialog.setWindowTitle(question.title);
    auto* field = new QLineEdit(question.initial);
    field->setAccessibleName(question.title);
    field->setMinimumWidth(380);
    field->selectAll();
    auto* hint = new QLabel(question.hint);
    hint->setTextFormat(Qt::PlainText);
    hint->setProperty("role", "muted");
    hint->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(&dialog);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(metrics::gap);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(field);
    layout->addWidget(hint);
    layout->addWidget(buttons);

    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        const QString fault = question.fault_of(field->text().trimmed());
        if (fault.isEmpty()) {
            dialog.accept();
        } else {
            hint->setText(fault);
            hint->setStyleSheet("color: " + theme().bad.name());
        }
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(field->text().trimmed()) : std::nullopt;
}

} // namespace lw
