#pragma once

#include <QAbstractScrollArea>

namespace lw {

/// A page that is painted as one piece and scrolls up and down.
class PaintedPage : public QAbstractScrollArea {
protected:
    PaintedPage();

    /// To be called when what the page shows has changed.
    void fit_page();
    virtual int page_height(int width) const = 0;
    /// From the top of the page.
    virtual void paint_page(QPainter& painter, int width) const = 0;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
};

} // namespace lw
