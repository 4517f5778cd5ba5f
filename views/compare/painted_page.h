#pragma once

#include <QAbstractScrollArea>

namespace lw {

/// A page that is painted as one piece and scrolls up and down.
class PaintedPage : public QAbstractScrollArea {
protected:
    PaintedPage();

    void set_page_height(int height);
    /// From the top of the page.
    virtual void paint_page(QPainter& painter, int width) const = 0;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    int page_height_ = 0;
};

} // namespace lw
