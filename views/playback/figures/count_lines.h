#pragma once

#include "views/playback/figures/count_sheet.h"

#include <QWidget>

namespace lw {

/// Draws some lines of a CountSheet, and is as high as they are.
class CountLines : public QWidget {
public:
    void set_lines(std::vector<CountLine> lines);
    const std::vector<CountLine>& lines() const { return lines_; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void lay_out();

    std::vector<CountLine> lines_;
    std::vector<QRect> boxes_;
};

} // namespace lw
