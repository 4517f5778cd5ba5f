#pragma once

#include "app/window/project/project_form.h"

#include <QDialog>

class QBoxLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace lw {

/// A document's further sources, include folders, macros and other choices, typed or taken from a pasted command.
/// It deletes itself when it closes.
class ProjectSheet : public QDialog {
public:
    using Field = ProjectForm::Field;

    ProjectSheet(QWidget* parent, Request request);

    void open_at(Field field);
    /// Takes it as pasted if it is a build's command.
    void offer(const QString& text);
    /// Adds a folder that has a missing include, and says so.
    void suggest_folder(const QString& folder);
    /// The request that it was made with, changed as the fields say.
    Request choices() const;

private:
    QLayout* make_paste_column();
    QLayout* make_field_column();
    QLayout* make_foot();
    QPlainTextEdit* add_list(QBoxLayout& column, Field field, const QString& caption, const QString& example,
                             int lines);
    void browse(Field field);
    void add_path(Field field, const QString& path);
    QWidget* widget_of(Field field) const;

    ProjectForm form() const;
    void show_form(const ProjectForm& form);
    void follow_typing();
    void follow_paste();
    void check();

    Request request_;
    /// As the user last left the fields, to which a pasted command is added.
    ProjectForm typed_;
    bool is_filling_ = false;
    QPlainTextEdit* pasted_;
    QLabel* report_;
    std::array<QPlainTextEdit*, 4> lists_{};
    QLineEdit* pipeline_;
    QLineEdit* target_;
    QLabel* foot_;
    QPushButton* apply_;
};

} // namespace lw
