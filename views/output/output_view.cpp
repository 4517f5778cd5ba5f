#include "views/output/output_view.h"

#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

#include <QScrollBar>
#include <QTextBlock>

namespace lw {

OutputView::OutputView() {
    setAccessibleName("Output");
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFrameShape(QFrame::NoFrame);
    setLineWrapMode(NoWrap);
    setFont(code_font());
    document()->setDocumentMargin(metrics::gap);
}

void OutputView::set_text(const QString& text) {
    const QString shown = text.endsWith('\n') ? text.chopped(1) : text;
    if (shown == toPlainText()) {
        return;
    }
    QScrollBar& bar = *verticalScrollBar();
    const int place = bar.value();
    const bool follows_end = place == bar.maximum();
    setPlainText(shown);
    mute_remarks();
    bar.setValue(follows_end ? bar.maximum() : place);
}

void OutputView::mute_remarks() {
    QList<QTextEdit::ExtraSelection> remarks;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (const QString line = block.text(); line.startsWith('[') && line.endsWith(']')) {
            QTextEdit::ExtraSelection remark{QTextCursor(block)};
            remark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            remark.format.setForeground(theme().muted);
            remarks.push_back(remark);
        }
    }
    setExtraSelections(remarks);
}

void OutputView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        mute_remarks();
    }
}

} // namespace lw
