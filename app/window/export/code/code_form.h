#pragma once

#include "app/window/documents/code_choices.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;

namespace lw {

class Segments;

/// Where an export goes.
struct ExportPlace {
    /// From which a relative folder counts.
    QString base;
    QString typed;
    CodeFormat format = CodeFormat::C;

    /// Absolute. If none is typed, it is named after the function and the format.
    QString folder_for(const QString& function) const;
};

/// The choices of an export. A field that is left empty shows its default.
class CodeChoiceForm : public QWidget {
    Q_OBJECT

public:
    CodeChoiceForm();

    /// It sends no signal.
    void set_choices(CodeFormat format, CodeForm form, const CodeChoices::OfDocument& own);
    CodeFormat format() const;
    /// As it is chosen, even while the format has no use for it.
    CodeForm form() const;
    CodeChoices::OfDocument typed() const;

    /// The document's folder, and the window's target.
    void set_surroundings(const QString& base, const QString& target);
    /// That of the function and the files, as the last export had it.
    void set_name_in_use(const QString& name);

    /// What is wrong with a field, which is then outlined. Empty if nothing is.
    const QString& fault() const { return fault_; }
    CodeRequest request_for(Request document) const;
    ExportPlace place() const { return {base_, typed().folder, format()}; }
    QString folder() const { return place().folder_for(name_in_use_); }

signals:
    /// The files would be others.
    void code_changed();
    void folder_changed();

private:
    void add_row(const QString& title, QWidget* field, QWidget* beside = nullptr);
    void pick_folder();
    void follow_choices();

    QGridLayout* grid_;
    Segments* formats_;
    Segments* forms_;
    QLabel* format_note_ = nullptr;
    QLabel* form_note_ = nullptr;
    QLineEdit* name_;
    QLineEdit* target_;
    QLineEdit* folder_;
    QString base_;
    QString name_in_use_;
    QString fault_;
};

} // namespace lw
