#include "views/compare/painted_page.h"

#include "views/common/style/theme.h"

#include <QPainter>
#include <QScrollBar>

#include <algorithm>

namespace lw {

PaintedPage::PaintedPage() {
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(metrics::table_row);
}

void PaintedPage::fit_page() {
    const int height = page_height(viewport()->width());
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setRange(0, std::max(height - viewport()->height(), 0));
    viewport()->update();
}

void PaintedPage::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    painter.translate(0, -verticalScrollBar()->value());
    paint_page(painter, viewport()->width());
}

void PaintedPage::resizeEvent(QResizeEvent*) {
    fit_page();
}

} // namespace lw
