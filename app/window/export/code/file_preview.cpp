#include "app/window/export/code/file_preview.h"

#include "engine/export/code/code_export.h"
#include "engine/live/program.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/code_tokens.h"
#include "views/common/text/format.h"
#include "views/common/text/sentence.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QSyntaxHighlighter>
#include <QTreeWidget>

#include <algorithm>

namespace lw {
namespace {

using PageKind = PreviewPage::Kind;

/// Colouring more would make the choice of a row slow.
constexpr int most_previewed_lines = 400;

class PreviewColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        bool in_comment = previousBlockState() == 1;
        for (const CodeToken& token : scan_line(line, in_comment)) {
            setFormat(token.begin, token.length, color_of(token.kind));
        }
        setCurrentBlockState(in_comment ? 1 : 0);
    }
};

PreviewPage page_of(const ExportedFile& file) {
    PreviewPage page{.title = QString::fromStdString(file.name), .bytes = std::ssize(file.bytes)};
    if (file.bytes.find('\0') != std::string::npos) {
        page.kind = PageKind::Binary;
        page.text = format_bytes(page.bytes) + " of compiled code.";
        return page;
    }
    page.kind =
        QStringList{"txt", "json", "md"}.contains(QFileInfo(page.title).suffix()) ? PageKind::Text : PageKind::Source;
    const QStringList lines = QString::fromStdString(file.bytes).trimmed().split('\n');
    page.text = lines.mid(0, most_previewed_lines).join('\n');
    if (lines.size() > most_previewed_lines) {
        page.text += "\n\n// … and " + format_count(lines.size() - most_previewed_lines, "more line");
    }
    return page;
}

std::optional<PreviewPage> page_of_messages(const FrontResult& front) {
    const std::vector<Diagnostic>& all = front.diagnostics.all();
    std::string text;
    for (const Diagnostic& diagnostic : all) {
        text += render(diagnostic, front.sources);
    }
    const auto gravest = std::ranges::min_element(all, {}, &Diagnostic::severity);
    if (gravest == all.end()) {
        return std::nullopt;
    }
    const Severity severity = gravest->severity;
    const PageKind mild = severity == Severity::Warning ? PageKind::Warnings : PageKind::Notices;
    return PreviewPage{.kind = severity == Severity::Error ? PageKind::Errors : mild,
                       .title = format_count(std::ranges::count(all, severity, &Diagnostic::severity),
                                             QString::fromUtf8(to_string(severity))),
                       .text = QString::fromStdString(text),
                       .summary = as_sentence(gravest->message)};
}

QIcon icon_for(PageKind kind) {
    switch (kind) {
    case PageKind::Source:
        return icon("file-earmark-code");
    case PageKind::Text:
        return icon("file-earmark-text");
    case PageKind::Binary:
        return icon("file-earmark-binary");
    case PageKind::Notices:
        return icon("info-circle");
    case PageKind::Warnings:
        return icon("exclamation-triangle", &Theme::warn);
    default:
        return icon("x-circle-fill", &Theme::bad);
    }
}

} // namespace

std::vector<PreviewPage> preview_of(const ExportedCode& code) {
    std::vector<PreviewPage> pages;
    std::ranges::transform(code.files, std::back_inserter(pages), page_of);
    if (std::optional<PreviewPage> messages = code.program ? page_of_messages(code.program->front) : std::nullopt) {
        pages.push_back(std::move(*messages));
    }
    return pages;
}

FilePreview::FilePreview() : list_(new QTreeWidget), text_(new QPlainTextEdit), colours_(new PreviewColours(this)) {
    list_->setAccessibleName("The files that will be written");
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setIconSize({metrics::icon, metrics::icon});
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setFixedWidth(250);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    text_->setObjectName("preview");
    text_->setAccessibleName("The text of the chosen file");
    text_->setReadOnly(true);
    text_->setFont(code_font(11));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(metrics::gap);
    row->addWidget(list_);
    row->addWidget(text_, 1);
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
        chosen_ = row ? row->text(0) : QString();
        show_page();
    });
}

void FilePreview::set_pages(std::vector<PreviewPage> pages) {
    pages_ = std::move(pages);
    const QSignalBlocker quiet(list_);
    list_->clear();
    for (const PreviewPage& page : pages_) {
        auto* row = new QTreeWidgetItem(list_, {page.title, page.is_file() ? format_bytes(page.bytes) : QString()});
        row->setIcon(0, icon_for(page.kind));
        row->setSizeHint(0, {0, metrics::table_row});
        row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        row->setForeground(1, theme().faint);
    }
    auto shown = std::ranges::find(pages_, chosen_, &PreviewPage::title);
    if (shown == pages_.end()) {
        shown = std::ranges::find_if(pages_, [](const PreviewPage& page) { return page.kind != PageKind::Binary; });
    }
    list_->setCurrentItem(list_->topLevelItem(static_cast<int>(shown - pages_.begin())));
    show_page();
}

void FilePreview::set_placeholder(const QString& text) {
    text_->setPlaceholderText(text);
}

void FilePreview::show_page() {
    const int row = list_->indexOfTopLevelItem(list_->currentItem());
    const PreviewPage page = row < 0 ? PreviewPage() : pages_[row];
    colours_->setDocument(nullptr);
    text_->setLineWrapMode(page.is_file() ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
    text_->setPlainText(page.text);
    colours_->setDocument(page.kind == PageKind::Source ? text_->document() : nullptr);
}

} // namespace lw
