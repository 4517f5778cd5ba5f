#pragma once

#include <QWidget>

#include <vector>

class QPlainTextEdit;
class QSyntaxHighlighter;
class QTreeWidget;

namespace lw {

struct ExportedCode;

/// A row of the preview, and what stands beside it when it is chosen.
struct PreviewPage {
    enum class Kind : uint8_t { Source, Text, Binary, Notices, Warnings, Errors };

    Kind kind = Kind::Text;
    QString title;
    int64_t bytes = 0;
    /// Of a long file, only the beginning.
    QString text;
    /// Of messages: the first of the gravest, as a sentence.
    QString summary;

    bool is_file() const { return kind < Kind::Notices; }
};

/// The files, and then the messages if there are any. No job for the window's thread.
std::vector<PreviewPage> preview_of(const ExportedCode& code);

/// The files that an export would write, beside the text of one of them.
class FilePreview : public QWidget {
public:
    FilePreview();

    /// It shows the row that the user chose if that is still there, and otherwise the first that can be read.
    void set_pages(std::vector<PreviewPage> pages);
    const std::vector<PreviewPage>& pages() const { return pages_; }
    /// What stands there while there are no pages.
    void set_placeholder(const QString& text);

private:
    void show_page();

    std::vector<PreviewPage> pages_;
    /// The title of the row that the user last chose.
    QString chosen_;
    QTreeWidget* list_;
    QPlainTextEdit* text_;
    QSyntaxHighlighter* colours_;
};

} // namespace lw
