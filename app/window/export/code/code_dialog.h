#pragma once

#include "app/window/legwork.h"
#include "engine/export/code/code_export.h"
#include "views/common/style/theme.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QPlainTextEdit;

namespace lw {

class CodeChoiceForm;
class FilePreview;
class MainWindow;

/// File > Export > Export Code. It stays open beside the window, and its preview follows the text.
class CodeDialog : public QDialog {
    Q_OBJECT

public:
    explicit CodeDialog(MainWindow& window);

    /// Opens with the remembered choices, and with this format if one is given.
    void offer(std::optional<CodeFormat> format);
    /// Neither the preview nor an export is under way.
    bool is_at_rest() const;
    const FilePreview& preview() const { return *preview_; }

private:
    struct Draft;

    QLayout* make_status_row();
    QLayout* make_buttons();
    void remember();
    void outdate();
    /// Makes the code from the text as it stands, and with `writes` puts it in the folder.
    void make(bool writes);
    void show_draft(const Draft& draft);
    void show_plan();
    void show_written(const CodeRequest& request, const Draft& draft);
    void say(const QString& icon_name, QColor Theme::* color, const QString& text);
    void set_writing(bool writing);
    void open_folder();

    MainWindow& window_;
    CodeChoiceForm* form_;
    FilePreview* preview_;
    QLabel* sign_;
    QLabel* status_;
    QPlainTextEdit* commands_;
    QPushButton* copy_;
    QPushButton* open_;
    QPushButton* export_;
    QPushButton* close_;
    /// Under which the choices are remembered.
    QString document_;
    /// Why the preview has no files.
    QString fault_;
    bool is_writing_ = false;
    /// It loses the keyboard while the choices are locked.
    QWidget* had_keyboard_ = nullptr;
    QTimer typing_pause_;
    Legwork legwork_;
};

} // namespace lw
