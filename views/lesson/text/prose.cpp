#include "views/lesson/text/prose.h"

#include "views/common/style/icons.h"
#include "views/common/style/paint.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollArea>
#include <QTextBlock>
#include <QTextFrame>
#include <QtMath>

#include <algorithm>

namespace lw {
namespace {

/// From the top of its first line to the bottom of its last, across the document.
QRectF band_of(const QTextBlock& block) {
    const QTextDocument& document = *block.document();
    const double top = document.documentLayout()->blockBoundingRect(block).top();
    return {0, top, document.textWidth(), block.layout()->lineCount() * block.blockFormat().lineHeight()};
}

bool has_links(const QTextDocument& document) {
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (std::ranges::any_of(block.textFormats(), [](const auto& range) { return range.format.isAnchor(); })) {
            return true;
        }
    }
    return false;
}

} // namespace

Prose::Prose(const QString& markdown, const ProseStyle& style, QString folder)
    : markdown_(markdown), style_(style), folder_(std::move(folder)) {
    setOpenLinks(false);
    setFrameShape(QFrame::NoFrame);
    setStyleSheet("QTextBrowser { background: transparent; }");
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(this, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& address) { emit link_chosen(parse_lesson_link(address.toString())); });
    connect(this, &QTextEdit::selectionChanged, this, &Prose::scroll_to_link);
    typeset();
}

void Prose::set_text(const QString& markdown) {
    set_text(markdown, style_);
}

void Prose::set_text(const QString& markdown, const ProseStyle& style) {
    if (markdown != markdown_ || style != style_) {
        markdown_ = markdown;
        style_ = style;
        typeset();
    }
}

void Prose::typeset() {
    has_pictures_ = set_markdown(*document(), markdown_, style_, {folder_, width(), devicePixelRatioF()});
    // The first block's own margin does not count.
    QTextFrameFormat frame = document()->rootFrame()->frameFormat();
    frame.setTopMargin(is_code_block(document()->begin()) ? code_padding : 0);
    document()->rootFrame()->setFrameFormat(frame);
    setFocusPolicy(has_links(*document()) ? Qt::StrongFocus : Qt::ClickFocus);
    fit_height();
}

void Prose::fit_height() {
    document()->setTextWidth(width());
    const QTextBlock last = document()->lastBlock();
    const double end = document()->size().height();
    setFixedHeight(qCeil(is_code_block(last) ? band_of(last).bottom() + code_padding : end));
    // A scroll area that changes size while it is being resized leaves its viewport as it was.
    viewport()->resize(viewport()->width(), height());
}

void Prose::scroll_to_link() {
    if (!hasFocus() || !textCursor().hasSelection() || !textCursor().charFormat().isAnchor()) {
        return;
    }
    for (QWidget* outer = parentWidget(); outer; outer = outer->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(outer)) {
            const QPoint place = viewport()->mapTo(area->widget(), cursorRect().center());
            area->ensureVisible(place.x(), place.y(), 0, 60);
            return;
        }
    }
}

QVariant Prose::loadResource(int, const QUrl&) {
    // The pictures that may be shown are in the document already.
    return QImage(1, 1, QImage::Format_Mono);
}

void Prose::paint_code_box(QPainter& painter, const QTextBlock& first) const {
    QTextBlock last = first;
    while (is_code_block(last.next())) {
        last = last.next();
    }
    const double indent = first.blockFormat().indent() * document()->indentWidth();
    const QRectF box = band_of(first).united(band_of(last)).adjusted(indent, -code_padding, 0, code_padding);
    paint_box(painter, box, theme().raised, theme().line);
    for (QTextBlock block = first; block != last.next(); block = block.next()) {
        if (const QChar sign = change_sign_of(block); !sign.isNull()) {
            const QColor fill = theme().tint(sign == '+' ? theme().good : theme().bad, 0.14);
            painter.fillRect(band_of(block).adjusted(indent + 1, 0, -1, 0), fill);
        }
    }
}

void Prose::paint_link_icons(QPainter& painter, const QTextBlock& block) const {
    const QTextLayout& layout = *block.layout();
    const QPointF origin = document()->documentLayout()->blockBoundingRect(block).topLeft();
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
        if (range.format.hasProperty(link_icon_property)) {
            const QTextLine line = layout.lineForTextPosition(range.start);
            const int size = range.format.font().pixelSize() - 2;
            const QPointF foot = origin + QPointF(line.cursorToX(range.start), line.y() + line.ascent());
            paint_icon(painter, QRect(qRound(foot.x()), qRound(foot.y()) + 1 - size, size, size),
                       range.format.stringProperty(link_icon_property), theme().accent);
        }
    }
}

void Prose::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (is_code_block(block) && !is_code_block(block.previous())) {
            paint_code_box(painter, block);
        }
        if (block.blockFormat().intProperty(QTextFormat::BlockQuoteLevel) > 0) {
            const bool goes_on = block.next().blockFormat().intProperty(QTextFormat::BlockQuoteLevel) > 0;
            const QRectF band = band_of(block);
            const double end = goes_on ? band_of(block.next()).top() : band.bottom();
            painter.fillRect(QRectF(0, band.top(), 2, end - band.top()), theme().edge);
        }
    }
    painter.end();
    QTextBrowser::paintEvent(event);
    painter.begin(viewport());
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        paint_link_icons(painter, block);
    }
}

void Prose::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (has_pictures_ && event->size().width() != event->oldSize().width()) {
        typeset();
    } else {
        fit_height();
    }
}

void Prose::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        typeset();
    }
}

void Prose::keyPressEvent(QKeyEvent* event) {
    static const QList<int> scrolling{Qt::Key_Up,   Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown,
                                      Qt::Key_Home, Qt::Key_End,  Qt::Key_Space};
    if (scrolling.contains(event->key())) {
        event->ignore();
    } else {
        QTextBrowser::keyPressEvent(event);
    }
}

void Prose::focusInEvent(QFocusEvent* event) {
    QTextBrowser::focusInEvent(event);
    // Otherwise the first Tab would stop at the text and show nothing.
    if (const bool forward = event->reason() == Qt::TabFocusReason;
        has_links(*document()) && (forward || event->reason() == Qt::BacktabFocusReason)) {
        moveCursor(forward ? QTextCursor::Start : QTextCursor::End);
        focusNextPrevChild(forward);
    }
}

void Prose::focusOutEvent(QFocusEvent* event) {
    QTextBrowser::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason) {
        moveCursor(QTextCursor::Start);
    }
}

} // namespace lw
