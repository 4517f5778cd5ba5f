#pragma once

#include <QAbstractSlider>

#include <vector>

class QToolButton;

namespace lw {

struct PassStop {
    QString name;
    QString summary;
    double ms = 0;
    /// It changed the code.
    bool acts = true;
};

/// Where the stops of a track lie.
struct PassTrack {
    PassTrack(int count, int width);

    double x_of(int stop) const { return left + stop * spacing; }
    /// The nearest.
    int stop_at(double x) const;

    int count;
    /// There is room for a name and a time under each stop.
    bool is_labelled;
    double left;
    double spacing;
};

/// A slider over the passes of lowering, with the time of each.
class PassStrip : public QAbstractSlider {
    Q_OBJECT

public:
    PassStrip();

    /// Says nothing of the change, as the caller knows.
    void set_stops(std::vector<PassStop> stops, int current);
    const std::vector<PassStop>& stops() const { return stops_; }
    /// To the next pass that changed the code, or to the end.
    void step_to_change(bool forward);
    /// Stands at the right end of the heading.
    QToolButton& button() const { return *button_; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    PassTrack track() const { return {static_cast<int>(stops_.size()), width()}; }
    void fit_height();
    void paint_heading(QPainter& painter) const;
    void paint_stop(QPainter& painter, int stop) const;
    void paint_time(QPainter& painter, int stop) const;

    std::vector<PassStop> stops_;
    double total_ms_ = 0;
    double longest_ms_ = 0;
    QToolButton* button_;
};

} // namespace lw
